package codec

import "github.com/codexd/codexd/adapter"

// call is the stored layout of a call, in the current version of a batch.
func call(c *coder, detail *adapter.Call, offset int64) {
	word(c, &detail.Name)
	word(c, &detail.Outcome)
	c.flags(&detail.Benign, &detail.Poll, &detail.Script, &detail.Open)
	count(c, &detail.ExitCode)
	count(c, &detail.DurationMS)
	near(c, &detail.OutputOffset, offset)
	number(c, &detail.InputDigest)
	number(c, &detail.OutputDigest)
	text(c, &detail.ID)
	text(c, &detail.Input)
	text(c, &detail.Command)
	text(c, &detail.Output)
	list(c, &detail.Files, text[string])
}
