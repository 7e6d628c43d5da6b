package rollout

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// quote returns s as a JSON string. Like Codex, it leaves <, > and & as they are.
func quote(s string) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // Neither a string nor a Builder can fail.
	return strings.TrimSuffix(b.String(), "\n")
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// uuid returns a UUIDv7 for the present moment on the thread's id clock. Like Codex's, each sorts
// after the last, even within one millisecond.
func (t *Thread) uuid() string {
	ms := t.header.IDTime.Add(t.now.Sub(t.header.Start)).UnixMilli()
	t.lastID = max(t.lastID+1, uint64(ms)<<12|t.rng.Uint64N(1<<12))
	return fmt.Sprintf("%08x-%04x-7%03x-%04x-%012x", t.lastID>>28, t.lastID>>12&0xffff, t.lastID&0xfff, 0x8000|t.rng.Uint64N(1<<14), t.rng.Uint64N(1<<48))
}

// serverID returns an id of the kind that the model's server gives out.
func (t *Thread) serverID(prefix string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	id := []byte(prefix + "_")
	for range 24 {
		id = append(id, alphabet[t.rng.IntN(len(alphabet))])
	}
	return string(id)
}

// localID returns the id field of an item that Codex itself made. Legacy files have none.
func (t *Thread) localID(prefix string) string {
	if t.header.Legacy {
		return ""
	}
	return `"id":"` + prefix + "_" + t.uuid() + `",`
}

// ciphertext returns about n characters that, like encrypted content, do not compress.
func (t *Thread) ciphertext(n int) string {
	raw := make([]byte, 0, n)
	for len(raw) < n*3/4 {
		raw = binary.LittleEndian.AppendUint64(raw, t.rng.Uint64())
	}
	return "gAAAAA" + base64.URLEncoding.EncodeToString(raw)
}
