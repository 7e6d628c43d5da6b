package codex

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/codexd/codexd/adapter"
)

const uuidLength = 36

func isUUID(id string) bool {
	return len(id) == uuidLength && id[8] == '-' && id[13] == '-' && id[18] == '-' && id[23] == '-'
}

// idTime returns the time in a UUIDv7, and is unknown for any other id.
func idTime(id string) adapter.Instant {
	if !isUUID(id) || id[14] != '7' {
		return 0
	}
	ms, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64) // 0 if not hex
	return plausible(ms)
}

func parseTime(text string) adapter.Instant {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return plausible(t.UnixMilli())
}

// plausible returns ms, or unknown if it is no time that RFC 3339 can spell.
func plausible(ms int64) adapter.Instant {
	const year9999 = 253_370_764_800_000
	if ms < 0 || ms >= year9999 {
		return 0
	}
	return adapter.Instant(ms)
}

// textID stands for a whole text in the converter's state.
func textID(text string) uint64 {
	sum := sha256.Sum256(bytesOf(text))
	return binary.BigEndian.Uint64(sum[:])
}

// digest is a quick sum for telling equal inputs or outputs. It is never 0.
func digest(texts ...string) uint32 {
	var sum uint32
	for _, text := range texts {
		sum = crc32.Update(sum+1, crc32.IEEETable, bytesOf(text))
	}
	return max(sum, 1)
}

// bytesOf returns the bytes of text, to be read only, without copying them.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// remember appends item to a list that keeps only its last limit entries.
func remember[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, len(list)-limit+1)
	}
	return append(list, item)
}
