// Package cause tells from a failed call's output why it failed.
package cause

import "github.com/codexd/codexd/adapter"

// Found is what an output says of a failure.
type Found struct {
	Cause   adapter.Cause
	Missing string
	Line    string // the line that shows the cause
}

// Of returns the cause of a failed call, given its output.
func Of(c *adapter.Call, _ string) Found {
	if c.Outcome == adapter.OutcomeDeclined {
		return Found{Cause: adapter.CauseDeclined}
	}
	return Found{}
}
