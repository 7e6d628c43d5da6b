package report

import (
	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/redact"
)

// Redact returns t with the secrets in its text masked. It leaves t as it is.
func Redact(t adapter.Transcript) adapter.Transcript {
	spans := t.WithContext()
	for i := range spans {
		s := &spans[i]
		s.Text = redact.Text(s.Text)
		if s.Call != nil {
			call := *s.Call
			call.Input, call.Output, call.Command = redact.Text(call.Input), redact.Text(call.Output), redact.Text(call.Command)
			s.Call = &call
		}
		if s.Turn != nil {
			turn := *s.Turn
			turn.Error = redact.Text(turn.Error)
			s.Turn = &turn
		}
	}
	session := t.Session
	// The stored subject may end in half a secret, which would not be recognised.
	session.Subject = adapter.Optional(adapter.Count(spans).Subject)
	session.Name = adapter.Optional(redact.Text(string(session.Name)))
	session.Repo = adapter.Optional(redact.Text(string(session.Repo)))
	return adapter.NewTranscript(session, t.Counter, spans)
}
