package picker

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

// An input is the line being typed, on either side of the cursor. The one in
// package bubbles is not used because importing it searches the PATH for
// clipboard programs, at the start of every command.
type input struct{ before, after string }

func (in input) String() string { return in.before + in.after }

func (in *input) insert(text string) {
	in.before += term.Text(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(text))
}

// moveTo puts the cursor after so many bytes.
func (in *input) moveTo(at int) {
	line := in.String()
	in.before, in.after = line[:at], line[at:]
}

// edit applies a key, with Readline's meanings.
func (in *input) edit(key tea.KeyPressMsg) {
	_, back := utf8.DecodeLastRuneInString(in.before)
	_, ahead := utf8.DecodeRuneInString(in.after)
	inWord := func(r rune) bool { return !unicode.IsSpace(r) }
	beforeWord := strings.TrimRightFunc(strings.TrimRightFunc(in.before, unicode.IsSpace), inWord)
	afterWord := strings.TrimLeftFunc(strings.TrimLeftFunc(in.after, unicode.IsSpace), inWord)
	switch key.String() {
	case "left", "ctrl+b":
		in.moveTo(len(in.before) - back)
	case "right":
		in.moveTo(len(in.before) + ahead)
	case "alt+b", "alt+left", "ctrl+left":
		in.moveTo(len(beforeWord))
	case "alt+f", "alt+right", "ctrl+right":
		in.moveTo(len(in.String()) - len(afterWord))
	case "home", "ctrl+a":
		in.moveTo(0)
	case "end", "ctrl+e":
		in.moveTo(len(in.String()))
	case "backspace", "shift+backspace", "ctrl+h":
		in.before = in.before[:len(in.before)-back]
	case "delete", "ctrl+d":
		in.after = in.after[ahead:]
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		in.before = beforeWord
	case "ctrl+u":
		in.before = ""
	case "ctrl+k":
		in.after = ""
	default:
		in.insert(key.Text)
	}
}

// view returns the part of the line around the cursor, and the cursor's column in it.
func (in input) view(width int) (string, int) {
	before := lastColumns(in.before, width-1)
	return term.Fit(before+in.after, width), ansi.StringWidth(before)
}

// lastColumns cuts the start off plain text that is wider than width.
func lastColumns(text string, width int) string {
	if over := ansi.StringWidth(text) - width; over > 0 {
		return ansi.TruncateLeft(text, over+2, "…") // one for the mark, one for half a wide character
	}
	return text
}
