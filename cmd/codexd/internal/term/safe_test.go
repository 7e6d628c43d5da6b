package term

import (
	"strings"
	"testing"
)

func TestTextLeavesNothingOfASequence(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b(B\x1b[m\tnaïve 日本\r\n":                 "FAIL\tnaïve 日本\n",
		"\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\ text": "link text",
		"cut \x1b]0;short\nnext":                                   "cut \ufffd]0;short\nnext",
		"press \x1b then \x1b_ delete":                             "press \ufffd then \ufffd_ delete",
		"a\u200e\u200f\u061c\u202e\u2066b":                         "ab",
		"\a\u009b2J\xff":                                           "\ufffd\ufffd2J\ufffd",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSONEscapesWhatTextRemoves(t *testing.T) {
	if got := printed(0, func(p *Printer) { _ = p.JSON("\u200f\u061c\u009bé") }); got != `"\u200f\u061c\u009bé"`+"\n" {
		t.Errorf("got %q", got)
	}
}

// printed returns what use writes to a terminal of some width.
func printed(width int, use func(*Printer)) string {
	var out strings.Builder
	p := NewPrinter(&out)
	p.Width = width
	use(p)
	_ = p.Flush() // a builder takes everything
	return out.String()
}
