package codec

import "github.com/codexd/codexd/adapter"

// Usage is a session's own work with one model and one tool in one quarter of
// an hour. Responses and human turns have no tool.
type Usage struct {
	At    adapter.Instant // the start of the quarter, which is in the key
	Model string
	Tool  string

	HumanTurns   int
	Responses    int
	ToolCalls    int
	ToolErrors   int
	BenignErrors int
	Tokens       *adapter.Usage
}

// Quarter encodes the rows of one quarter.
func Quarter(rows []Usage) []byte {
	return write(func(c *coder) { list(c, &rows, usageRow) })
}

// FromQuarter decodes what Quarter encoded, and panics at anything else.
func FromQuarter(encoded []byte) (rows []Usage) {
	list(reader(encoded), &rows, usageRow)
	return rows
}

func usageRow(c *coder, u *Usage) {
	text(c, &u.Model)
	text(c, &u.Tool)
	for _, n := range [...]*int{&u.HumanTurns, &u.Responses, &u.ToolCalls, &u.ToolErrors, &u.BenignErrors} {
		number(c, n)
	}
	optional(c, &u.Tokens, tokens)
}
