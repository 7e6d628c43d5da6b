package wire

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func standard(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// FuzzDecode holds the fast decoder to the standard library's verdicts and values.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"timestamp":"t","ordinal":1,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":4100.7,"input_tokens":"9"}}}}`,
		`{"type":"response_item","payload":{"role":"user","content":[{"text":"\ud83d \u0000"}],"name":"` + "\xff" + `","exit_code":null}}`,
		`{"type":"event_msg","payload":{"item":{"type":"CommandExecution","exit_code":-1,"duration":{"secs":1},"receiver_thread_ids":["a",1]}}}`,
		`{"type":"message","role":"user"}`, `{"id":"a","timestamp":"t"}`, `{"type":"x","payload":[]}`, `{"type":"x"}{"type":"y"}`, `{"type":"torn`,
		"{\"type\":\"x\",\"skipped\":\"\x00\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		decodesAsStandard(t, new(Record), line)
	})
}

func decodesAsStandard(t *testing.T, got *Record, line []byte) {
	t.Helper()
	var want Record
	gotOK, wantOK := got.Decode(line), want.decode(line, standard)
	if gotOK != wantOK {
		t.Fatalf("%q is taken for a record: %t, and by encoding/json %t", line, gotOK, wantOK)
	}
	if gotOK && !cmp.Equal(&want, got, cmpopts.EquateEmpty()) {
		t.Fatalf("%q: %s", line, cmp.Diff(&want, got, cmpopts.EquateEmpty()))
	}
}

// One record decodes all the lines, so anything left of one shows in the next.
func TestEveryOneByteChangeDecodesAsStandard(t *testing.T) {
	lines := []string{
		`{"ordinal":10,"type":"e","payload":{"info":{"total_token_usage":{"total_tokens":9223372036854775807,"input_tokens":-1}},` +
			`"rate_limits":{"primary":{"used_percent":1.5e1,"resets_at":17},"secondary":null}}}`,
		`{"type":"r","payload":{"input":"a long line of text\n\"é\" \u00e9\ud83d\ude42 \\","content":[{"x":[true,false,null,{},[]]}],"z":"skipped\t text \u001b"}}`,
		`{"type":"e","payload":{"item":{"exit_code":0,"receiver_thread_ids":["a","b"],"duration":{}},"name":5,"git":"x","usage":[1]}}`,
	}
	var record Record
	for _, line := range lines {
		for i := range len(line) {
			decodesAsStandard(t, &record, []byte(line[:i]))
			decodesAsStandard(t, &record, []byte(line[:i]+line[i+1:]))
			for _, b := range []byte("\x00\"\\,}-\xff") {
				decodesAsStandard(t, &record, []byte(line[:i]+string([]byte{b})+line[i+1:]))
			}
		}
	}
}
