package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/report/internal/wording"
)

// A Failure is a cluster of tool errors that said the same thing. Every error
// that is not benign is in exactly one.
type Failure struct {
	// Pattern is the message with its numbers, paths and quoted parts taken out.
	Pattern  string  `json:"pattern"`
	Count    int     `json:"count"`
	Sessions int     `json:"sessions"`
	Message  string  `json:"message"` // as the first of them put it
	First    CallRef `json:"first"`
}

// clusters holds failures by pattern.
type clusters map[string]*Failure

func failed(c *adapter.Call) bool { return c.Outcome.IsError() && !c.Benign }

// add takes the steps of one session.
func (c clusters) add(steps []step) {
	seen := map[string]bool{}
	for _, s := range steps {
		if !failed(s.Call) {
			continue
		}
		cause := s.Call // a script fails because of what it ran
		if at := slices.IndexFunc(s.nested, func(n adapter.Span) bool { return failed(n.Call) }); at >= 0 {
			cause = s.nested[at].Call
		}
		message := wording.Line(cause.ErrorLine())
		pattern := wording.Normalise(message)
		if message == "" {
			message = string(cause.Outcome) + " with no output"
			if cause.ExitCode != nil {
				message = fmt.Sprintf("exit code %d with no output", *cause.ExitCode)
			}
			pattern = message
		}
		cluster := entry(c, pattern)
		if cluster.Count == 0 {
			*cluster = Failure{Pattern: pattern, Message: message, First: s.ref()}
			cluster.First.Summary = wording.Call(cause)
		}
		cluster.Count++
		if !seen[pattern] {
			seen[pattern] = true
			cluster.Sessions++
		}
	}
}

func (c clusters) rows() []Failure {
	rows := []Failure{}
	for _, cluster := range c {
		rows = append(rows, *cluster)
	}
	slices.SortFunc(rows, func(a, b Failure) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Pattern, b.Pattern)) })
	return rows
}
