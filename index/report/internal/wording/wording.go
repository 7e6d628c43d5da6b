// Package wording picks out of session text the line that stands for it.
package wording

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/codexd/codexd/adapter"
)

// lineLength is how many characters [Line] keeps.
const lineLength = 200

// Line returns the start of text on one line.
func Line(text string) string {
	var line []rune
	for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		if line = append(line, []rune(word)...); len(line) > lineLength {
			return string(line[:lineLength]) + "…"
		}
	}
	return string(line)
}

// Call returns a call's command, or else its name with its files or its input,
// on one line.
func Call(c *adapter.Call) string {
	return Line(cmp.Or(c.Command, c.Name+" "+cmp.Or(strings.Join(c.Files, ", "), c.Input)))
}
