// Package codec encodes the store's values. bbolt does not notice a changed
// byte, so every value that holds data carries a checksum.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"

	"github.com/goccy/go-json"
	"github.com/klauspost/compress/zstd"
)

// ErrChecksum means that a value is not as it was written.
var ErrChecksum = errors.New("a value fails its checksum")

// Checksum returns the four bytes that vouch for data.
func Checksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}

// Seal returns data behind its checksum.
func Seal(data []byte) []byte { return append(Checksum(data), data...) }

// Unseal returns the data that Seal was given, without copying it.
func Unseal(value []byte) ([]byte, error) {
	if len(value) < 4 || binary.BigEndian.Uint32(value) != crc32.ChecksumIEEE(value[4:]) {
		return nil, ErrChecksum
	}
	return value[4:], nil
}

// JSON encodes v on one line.
func JSON(v any) ([]byte, error) { return json.MarshalWithOption(v, json.DisableHTMLEscape()) }

// FromJSON decodes data into v, which shares no memory with it.
func FromJSON(data []byte, v any) error { return json.Unmarshal(data, v) }

var encoders = sync.Pool{New: func() any {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(256<<10), zstd.WithEncoderCRC(true))
	if err != nil {
		panic(err) // the options are constant
	}
	return encoder
}}

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(64<<20))
	if err != nil {
		panic(err) // the options are constant
	}
	return decoder
})

// Compress returns data as a zstd frame, which has its own checksum.
func Compress(data []byte) []byte {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	return encoder.EncodeAll(data, make([]byte, 0, len(data)/2))
}

// Decompress returns the data that Compress was given.
func Decompress(frame []byte) ([]byte, error) { return decoder().DecodeAll(frame, nil) }

// packFrom is the length from which a text is worth compressing alone.
const packFrom = 1 << 9

// zstdMagic begins every frame.
var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// Pack seals a text, compressed if it is long.
func Pack(text []byte) []byte {
	if len(text) >= packFrom || bytes.HasPrefix(text, zstdMagic) {
		text = Compress(text)
	}
	return Seal(text)
}

// Unpack returns the text that Pack was given.
func Unpack(value []byte) ([]byte, error) {
	text, err := Unseal(value)
	if bytes.HasPrefix(text, zstdMagic) {
		return Decompress(text)
	}
	return text, err
}
