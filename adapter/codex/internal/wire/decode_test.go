package wire

import (
	"encoding/json"
	"errors"
	"regexp"
	"testing"
)

func standard(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// nameInAnotherCase matches a member that only the standard library would take for
// a field, since it folds case. Codex never varies the case of a name.
var nameInAnotherCase = regexp.MustCompile(`"\w*[A-Z\x{17f}\x{212a}][^"]*":`)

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
		if nameInAnotherCase.Match(line) {
			t.Skip()
		}
		decodesAsStandard(t, new(Record), line)
	})
}
