package report

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/adapter/redact"
)

// Redact returns t with the secrets in its text masked. It leaves t as it is.
func Redact(t adapter.Transcript) adapter.Transcript {
	var m masker
	spans := t.WithContext()
	m.mask(spans)
	return adapter.NewTranscript(m.session(t.Session), t.Counter, spans)
}

// RedactPart is [Redact] for a transcript that has only some of its session's
// spans. Its subject cannot be cut anew, so a last word that was cut is dropped.
func RedactPart(t adapter.Transcript) adapter.Transcript {
	m := masker{tally: adapter.Tally{Subject: RedactStart(string(t.Session.Subject))}, telling: RedactStart(string(t.Session.TellingAsk))}
	spans := t.WithContext()
	m.mask(spans)
	return adapter.NewTranscript(m.session(t.Session), t.Counter, spans)
}

// RedactStart masks the start of a longer text, such as a subject. If that was
// cut, it loses its last word, which may be too little of a secret to be recognised.
func RedactStart(text string) string {
	if kept, cut := strings.CutSuffix(text, "…"); cut {
		text = strings.TrimRightFunc(kept, func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsSpace(r) }) + "…"
	}
	return redact.Text(text)
}

func maskSecrets[T ~string](texts ...*T) {
	for _, text := range texts {
		*text = T(redact.Text(string(*text)))
	}
}

// A masker masks a session's spans and then its row. The row's subject may end
// in half a secret, which would not be recognised, so it is cut anew from the
// masked spans.
type masker struct {
	tally   adapter.Tally
	telling string
}

// mask replaces each span by a masked copy.
func (m *masker) mask(spans []adapter.Span) {
	for i := range spans {
		s := &spans[i]
		s.Text = redact.Text(s.Text)
		if s.Call != nil {
			s.Call = action.Redacted(s.Call)
		}
		if s.Turn != nil {
			s.Turn = new(*s.Turn)
			s.Turn.Error, s.Turn.Plan, s.Turn.Question = redact.Text(s.Turn.Error), redact.Text(s.Turn.Plan), redact.Text(s.Turn.Question)
		}
		if s.Prompt != nil && s.Prompt.Question != "" {
			s.Prompt = new(*s.Prompt)
			s.Prompt.Question = redact.Text(s.Prompt.Question)
		}
		if m.tally.Add(*s); m.telling == "" && adapter.IsOwn(*s) && adapter.IsHuman(*s) {
			m.telling = adapter.Telling(s.Text)
		}
	}
}

func (m *masker) session(s adapter.Session) adapter.Session {
	s.Subject = adapter.Optional(m.tally.Subject)
	if s.TellingAsk != "" {
		s.TellingAsk = adapter.Optional(cmp.Or(m.telling, m.tally.Subject))
	}
	maskSecrets(&s.Name, &s.Repo)
	return s
}
