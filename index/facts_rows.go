package index

import (
	"encoding/binary"

	"github.com/codexd/codexd/index/internal/codec"
)

// A fieldList is a row that is stored as a list of its fields, which is far
// shorter than JSON. The list is its stored layout.
type fieldList interface{ fields() []any }

// encodeFacts returns a span's facts as they are stored: a checksum, and then for
// each fact its value and its keys, each behind its length, and a zero.
func encodeFacts[T any](facts []fact[T]) []byte {
	var data []byte
	for i := range facts {
		data = appendPrefixed(data, encodeValue(&facts[i].value))
		for _, key := range facts[i].keys {
			data = appendPrefixed(data, key)
		}
		data = append(data, 0)
	}
	return codec.Seal(data)
}

// decodeFacts returns nil for nil. The keys are valid as long as the stored value.
func decodeFacts[T any](stored []byte) (facts []fact[T]) {
	if stored == nil {
		return nil
	}
	data, err := codec.Unseal(stored)
	failIfCorrupt(err)
	for len(data) > 0 {
		var f fact[T]
		var part []byte
		part, data = cutPrefixed(data)
		decodeValue(part, &f.value)
		for part, data = cutPrefixed(data); len(part) > 0; part, data = cutPrefixed(data) {
			f.keys = append(f.keys, part)
		}
		facts = append(facts, f)
	}
	return facts
}

func encodeValue(value any) []byte {
	if list, ok := value.(fieldList); ok {
		return codec.Fields(list.fields()...)
	}
	data, err := codec.JSON(value)
	must(err)
	return data
}

func decodeValue(data []byte, value any) {
	if list, ok := value.(fieldList); ok {
		failIfCorrupt(codec.FromFields(data, list.fields()...))
	} else {
		failIfCorrupt(codec.FromJSON(data, value))
	}
}

func appendPrefixed(data, part []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(part))), part...)
}
