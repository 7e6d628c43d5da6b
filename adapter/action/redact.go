package action

import (
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
)

// Redacted returns a copy of a call with the secrets in its text masked. The
// digests of added lines are dropped, as they could confirm a guessed secret.
func Redacted(c *adapter.Call) *adapter.Call {
	call := *c
	call.Files, call.Commands = redactedList(c.Files), redactedList(c.Commands)
	mask(&call.Input, &call.Output, &call.Command, &call.Folder, &call.Justification, &call.Question, &call.Reason, &call.Missing)
	call.Plan = slices.Clone(c.Plan)
	for i := range call.Plan {
		mask(&call.Plan[i].Step)
	}
	if c.Facts == nil {
		return &call
	}
	call.Facts = &adapter.Facts{
		Edits: slices.Clone(c.Facts.Edits), Commits: slices.Clone(c.Facts.Commits), PullRequests: redactedList(c.Facts.PullRequests),
	}
	for i := range call.Facts.Edits {
		edit := &call.Facts.Edits[i]
		edit.Lines = nil
		mask(&edit.Path, &edit.MovedTo)
	}
	for i := range call.Facts.Commits {
		mask(&call.Facts.Commits[i].Branch, &call.Facts.Commits[i].Subject)
	}
	return &call
}

func mask(texts ...*string) {
	for _, text := range texts {
		*text = redact.Text(*text)
	}
}

func redactedList(texts []string) []string {
	masked := slices.Clone(texts)
	for i := range masked {
		mask(&masked[i])
	}
	return masked
}
