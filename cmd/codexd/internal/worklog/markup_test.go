package worklog

import "testing"

func TestAReplyLosesItsMarkupAndKeepsItsWords(t *testing.T) {
	for reply, want := range map[string]string{
		"See [a.lua](C:/x(1)/y/a.lua:12).":           "See a.lua.",
		"# Done\n**All** pass\nnow.\n\n- one\n- two": "Done All pass now. one two",
		"Run `__init__.py`:\n```sh\nmake all\n```":   "Run __init__.py: make all",
		"Use Vec<T> at <https://example.com>":        "Use Vec<T> at https://example.com",
	} {
		if got := WithoutMarkup(reply); got != want {
			t.Errorf("%q became %q, not %q", reply, got, want)
		}
	}
}
