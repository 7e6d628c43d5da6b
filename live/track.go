package live

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codexd/codexd/adapter"
)

// maxScripts bounds how many unfinished scripts a track remembers.
const maxScripts = 16

// An event is a span as analysts get it.
type event struct {
	at      adapter.Instant
	span    adapter.Span
	session *adapter.Session

	// call is set for a call that the model issued; for a script it sums up
	// what the script ran. step is set for each thing that ran, in a script or
	// not. Neither is set for a poll or a benign error.
	call, step *action
}

// A track turns the versions of one rollout's spans into events. How many
// versions arrive depends on how the file was read, and the events must not:
// so open calls are held back, repeats are dropped, and the moments at which
// turns and calls began are put back in their place, as news of a running turn.
type track struct {
	Session  string          `json:"session"`
	Last     adapter.Instant `json:"last"`
	Step     int             `json:"step"` // the greatest seen
	Revision int             `json:"rev"`  // the greatest seen
	Turn     *adapter.Span   `json:"turn,omitempty"`
	Scripts  map[int]*script `json:"scripts,omitempty"` // by Step
}

// A moment is the beginning or the latest change of a span.
type moment struct {
	span      *adapter.Span
	line      int
	beginning bool
}

// rank orders the moments of one line. What began earlier ends first, a script
// after its calls and a turn after all that it holds; then comes what the line
// itself begins.
func (m moment) rank() int {
	rank := 2
	switch {
	case m.beginning && m.span.Turn != nil:
		return 4
	case m.beginning:
		return 5
	case m.span.Type == adapter.TypeNested:
		return 1
	case m.span.Turn != nil:
		rank = 3
	}
	if m.span.Line >= m.line {
		rank += 4
	}
	return rank
}

// events returns what is new in a batch of added and changed spans.
func (t *track) events(session *adapter.Session, spans []adapter.Span) []event {
	var events []event
	for _, m := range t.moments(spans) {
		span := *m.span
		if m.beginning {
			if span.Turn != nil {
				t.open(span)
			}
			if t.Turn == nil {
				continue
			}
			span = *t.Turn
			span.End = m.span.Start
		}
		e := event{at: max(span.Start, span.End), span: span, session: session}
		if span.Call != nil {
			e.call, e.step = t.actions(span)
		}
		switch {
		case span.Turn == nil:
		case span.Turn.Outcome == adapter.OutcomeRunning:
			t.open(span)
		case t.Turn != nil && t.Turn.Step == span.Step:
			t.Turn = nil
		}
		events = append(events, e)
	}
	t.pass(spans)
	return events
}

// open remembers a turn as it was when it began.
func (t *track) open(turn adapter.Span) {
	turn.Turn = &adapter.Turn{Outcome: adapter.OutcomeRunning, RootTurnID: turn.Turn.RootTurnID}
	t.Turn = &turn
}

func (t *track) moments(spans []adapter.Span) []moment {
	var moments []moment
	for i := range spans {
		s := &spans[i]
		isNew := s.Step > t.Step
		if !adapter.IsOwn(*s) || !isNew && (s.Revision <= t.Revision || s.RolledBack) {
			continue
		}
		if isNew && (s.Type == adapter.TypeTool || s.Turn != nil && s.Turn.Outcome != adapter.OutcomeUnknown) {
			moments = append(moments, moment{s, min(s.Line, s.Revision), true})
		}
		if s.Type == adapter.TypeTool && !s.Call.Open || s.Type != adapter.TypeTool && isNew || s.Turn != nil {
			moments = append(moments, moment{s, s.Revision, false})
		}
	}
	slices.SortFunc(moments, func(a, b moment) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.span.Step, b.span.Step))
	})
	return moments
}

// pass moves the track past spans.
func (t *track) pass(spans []adapter.Span) {
	for _, s := range spans {
		t.Step, t.Revision, t.Last = max(t.Step, s.Step), max(t.Revision, s.Revision), max(t.Last, s.Start, s.End)
	}
}

// actions returns the call and the step of an event.
func (t *track) actions(span adapter.Span) (call, step *action) {
	switch {
	case span.Type == adapter.TypeNested && span.Call.InputDigest == 0 && span.Call.Input+span.Call.Command == "" && len(span.Call.Files) == 0:
		return nil, nil // only its result is recorded, so its script stands for it
	case span.Type == adapter.TypeNested:
		step = actionOf(span.Call)
		t.script(span.Parent).add(span.Call, step)
		return nil, step
	case span.Call.Script:
		call, step = t.script(span.Step).finish(span.Call)
		delete(t.Scripts, span.Step)
		return call, step
	}
	call = actionOf(span.Call)
	return call, call
}

func (t *track) script(step int) *script {
	if t.Scripts[step] == nil {
		if t.Scripts == nil {
			t.Scripts = map[int]*script{}
		}
		if len(t.Scripts) >= maxScripts {
			delete(t.Scripts, slices.Min(slices.Collect(maps.Keys(t.Scripts))))
		}
		t.Scripts[step] = &script{}
	}
	return t.Scripts[step]
}
