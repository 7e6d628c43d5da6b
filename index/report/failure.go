package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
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

// add takes some of a session's steps, and the patterns already seen in it.
func (c clusters) add(steps []action.Step, seen map[string]bool) {
	for _, s := range steps {
		if !failed(s.Call) {
			continue
		}
		culprit := s.Culprit()
		message, pattern := failureMessage(culprit)
		cluster := entry(c, pattern)
		if cluster.Count == 0 {
			*cluster = Failure{Pattern: pattern, Message: message, First: refWithLabel(s, culprit)}
		}
		cluster.Count++
		if !seen[pattern] {
			seen[pattern] = true
			cluster.Sessions++
		}
	}
}

// failureMessage returns the line that names a call's error, and what is left of
// it without the parts that vary.
func failureMessage(c *adapter.Call) (message, pattern string) {
	if message = wording.Line(action.FailureOf(c).Line); message != "" {
		return message, wording.Normalise(message)
	}
	message = string(c.Outcome) + " with no output"
	if c.ExitCode != nil {
		message = fmt.Sprintf("exit code %d with no output", *c.ExitCode)
	}
	return message, message
}

func (c clusters) rows() []Failure {
	rows := []Failure{}
	for _, cluster := range c {
		rows = append(rows, *cluster)
	}
	slices.SortFunc(rows, func(a, b Failure) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Pattern, b.Pattern)) })
	return rows
}
