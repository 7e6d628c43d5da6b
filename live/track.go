package live

import (
	"maps"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/live/internal/text"
	"github.com/codexd/codexd/live/internal/waiting"
)

const (
	maxScripts    = 16 // how many unfinished scripts a track remembers
	subjectLength = 80
)

// An event is a span as analysts get it.
type event struct {
	at   adapter.Instant
	span adapter.Span
	*origin

	// call is set for a call that the model issued; for a script it sums up
	// what the script ran. step is set for each thing that ran, in a script or
	// not. Neither is set for a poll or a benign error.
	call, step *callSummary
	// unsandboxed is true for a step that no sandbox kept from the network.
	unsandboxed bool
	// wait is set if the event only says that a call waits for a person, or has
	// stopped waiting. Such an event goes to a [waitObserver] and no other analyst.
	wait *waiting.Wait
}

// An origin is the session that events come from.
type origin struct {
	session *adapter.Session
	subject string // fit for an alert
}

func originOf(s *adapter.Session) *origin { return &origin{s, text.Clip(s.Topic(), subjectLength)} }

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
	Settings adapter.Turn    `json:"settings"`          // of the latest turn
	Scripts  map[int]*script `json:"scripts,omitempty"` // by Step
	// History is true if the file has only been read again, and never followed.
	History bool `json:"history,omitempty"`
}

// reread returns what is new in a batch of a file that is read again, as after
// an upgrade. Its steps and lines may have shifted, so only what happened after
// the last line seen is new, and nothing is if the file was not being followed.
func (t *track) reread(session *adapter.Session, spans []adapter.Span) []event {
	seen, history := t.Last, t.History
	*t = track{Session: t.Session, Last: seen, History: history}
	return slices.DeleteFunc(t.events(session, spans), func(e event) bool { return history || e.at <= seen })
}

// events returns what is new in a batch of added and changed spans.
func (t *track) events(session *adapter.Session, spans []adapter.Span) []event {
	var moments []moment
	for i := range spans {
		s := &spans[i]
		if isNew := s.Step > t.Step; adapter.IsOwn(*s) && (isNew || s.Revision > t.Revision && !s.RolledBack) {
			moments = appendMoments(moments, s, isNew)
		}
	}
	t.markSeen(spans)
	if len(moments) == 0 {
		return nil
	}
	slices.SortFunc(moments, compareMoments)
	var events []event
	from := originOf(session)
	for _, m := range moments {
		events = t.appendEvents(events, from, m)
	}
	return events
}

// appendEvents adds the events of one moment.
func (t *track) appendEvents(events []event, from *origin, m moment) []event {
	span := m.span
	if m.kind == turnSettings {
		t.Settings = adapter.Turn{ApprovalPolicy: span.Turn.ApprovalPolicy, Reviewer: span.Turn.Reviewer, Sandbox: span.Turn.Sandbox}
		return events
	}
	e := event{at: max(span.Start, span.End), span: *span, origin: from}
	if m.kind == spanBegan {
		e.at = span.Start
	}
	if span.Type == adapter.TypeTool {
		if wait := waiting.Of(span, &t.Settings); wait != nil {
			events = append(events, event{at: e.at, span: *span, origin: from, wait: wait})
		}
	}
	switch {
	case m.kind == callAnswered:
		return events
	case m.kind == spanBegan:
		if t.begin(span); t.Turn == nil {
			return events
		}
		e.span = *t.Turn
		e.span.End = span.Start
	case span.Call != nil:
		t.summarize(&e)
	case span.Turn == nil:
	case span.Turn.Outcome == adapter.OutcomeRunning:
		t.begin(span)
	case t.Turn != nil && t.Turn.Step == span.Step:
		t.Turn = nil
	}
	return append(events, e)
}

// begin remembers a turn as it was when it began, or that a script is escalated.
func (t *track) begin(span *adapter.Span) {
	if span.Turn != nil {
		t.Turn = new(*span)
		t.Turn.Turn = &adapter.Turn{Outcome: adapter.OutcomeRunning, RootTurnID: span.Turn.RootTurnID}
	} else if _, escalated := action.Escalation(span.Call); escalated && span.Call.Script {
		t.script(span.Step).Escalated = true
	}
}

// markSeen moves the track past spans.
func (t *track) markSeen(spans []adapter.Span) {
	for _, s := range spans {
		t.Step, t.Revision, t.Last = max(t.Step, s.Step), max(t.Revision, s.Revision), max(t.Last, s.Start, s.End)
	}
}

// summarize fills in what the rules compare of a finished call.
func (t *track) summarize(e *event) {
	span := &e.span
	_, escalated := action.Escalation(span.Call)
	switch {
	case span.Type == adapter.TypeNested:
		s := t.script(span.Parent)
		e.step, escalated = s.add(span.Call), escalated || s.Escalated
	case span.Call.Script:
		e.call, e.step = t.script(span.Step).finish(span.Call)
		delete(t.Scripts, span.Step)
	default:
		e.call = summarize(span.Call)
		e.step = e.call
	}
	e.unsandboxed = escalated || t.Settings.Sandbox == "danger-full-access"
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
