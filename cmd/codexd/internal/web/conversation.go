package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

// A conversation arranges the pages of one session.
type conversation struct {
	session  adapter.Session
	findings []live.Alert
	here     *index.Position
	// detail, if set, gives each call its input and output at once, and there are no links.
	detail func(*adapter.Call) *callDetail

	entries []entry
	turn    *adapter.Span // whose end has yet to be told
	anchor  string        // of a turn that has shown nothing yet
}

func (c *conversation) part(p daemon.Page) part {
	c.entries, c.turn = nil, p.Within
	spans, shown := p.Transcript.WithContext(), map[index.Position]bool{}
	for _, span := range action.Fold(spans) {
		shown[index.PositionOf(span)] = true
	}
	findings, here := c.placeFindings(spans), c.indexOfHere(spans)
	for i, span := range spans {
		// If the place that was asked for shows nothing, the next that does is marked.
		isHere := here >= 0 && i >= here
		if shown[index.PositionOf(span)] && c.add(span, isHere) && isHere {
			here = -1
		}
		for _, finding := range findings[span.ID()] {
			c.entries = append(c.entries, entry{Anchor: findingAnchor(finding), Finding: &finding})
		}
	}
	if !p.Later {
		c.endTurn()
	}
	if !p.Earlier {
		return part{ID: "part-first", Entries: c.entries}
	}
	return part{ID: "part-" + anchorOf(p.First), Entries: c.entries}
}

func (c *conversation) indexOfHere(spans []adapter.Span) int {
	return slices.IndexFunc(spans, func(s adapter.Span) bool {
		return c.here != nil && (index.PositionOf(s) == *c.here || c.here.Line > 0 && s.File == c.here.File && s.Line >= c.here.Line)
	})
}

// placeFindings returns the findings to show after each span, by its id: the last
// that a finding cites or, if that is a script, the last call that it made.
func (c *conversation) placeFindings(spans []adapter.Span) map[string][]live.Alert {
	places := map[string][]live.Alert{}
	for _, finding := range c.findings {
		if len(finding.SpanIDs) == 0 {
			continue
		}
		cited := finding.SpanIDs[len(finding.SpanIDs)-1]
		places[cited] = append(places[cited], finding)
	}
	lastOf := map[string]string{}
	for _, span := range spans {
		if span.Type == adapter.TypeNested {
			lastOf[span.ParentID()] = span.ID()
		}
	}
	for script, last := range lastOf {
		places[last], places[script] = append(places[last], places[script]...), nil
	}
	return places
}

// add reports whether the span is shown.
func (c *conversation) add(span adapter.Span, here bool) bool {
	e := entry{Anchor: anchorOf(index.PositionOf(span)), Here: here}
	switch span.Type {
	case adapter.TypeTurn:
		if c.turn != nil && index.PositionOf(*c.turn) != index.PositionOf(span) {
			c.endTurn()
		}
		c.turn, c.anchor = &span, e.Anchor
		return false
	case adapter.TypeTool, adapter.TypeNested:
		return c.addCall(span, here)
	case adapter.TypePrompt, adapter.TypeReply:
		e.Speech = speechOf(span)
	case adapter.TypeSubagent:
		child := span.Subagent
		e.Event = &event{Text: "↳ Subagent " + cmp.Or(child.Path, child.Nickname, child.Kind()), Tone: page.Second}
		if c.detail == nil {
			e.Event.Link = sessionLink(child.ThreadID)
		}
	case adapter.TypeCompaction:
		e.Event = &event{Text: "Context compacted", Details: span.Text, Tone: page.Muted}
	}
	if e.Speech == nil && e.Event == nil {
		return false
	}
	if adapter.IsInherited(span) && (span.Compaction == nil || !span.Compaction.Own) {
		if last := c.last(); last.Context != nil {
			last.Context, last.Here = append(last.Context, e), last.Here || here
			return true
		}
		e = entry{Anchor: "context-" + e.Anchor, Here: here, Context: []entry{e}}
	}
	c.begin(e)
	return true
}

// begin adds an entry. The first of a turn takes the turn's anchor, to which the outline leads.
func (c *conversation) begin(e entry) {
	if e.Context == nil {
		e.Anchor, c.anchor = cmp.Or(c.anchor, e.Anchor), ""
	}
	c.entries = append(c.entries, e)
}

func (c *conversation) last() *entry {
	if len(c.entries) == 0 {
		return new(entry)
	}
	return &c.entries[len(c.entries)-1]
}

func (c *conversation) addCall(span adapter.Span, here bool) bool {
	call := callViewOf(span, c.session)
	if call.Here = here; span.Call.Folded || span.Call.Poll && !call.Failed {
		return false
	}
	if c.detail != nil {
		call.Link, call.Detail = "", c.detail(span.Call)
	}
	if last := c.last(); last.Calls != nil && c.anchor == "" {
		last.Calls = append(last.Calls, call)
	} else {
		c.begin(entry{Anchor: "calls-" + call.Anchor, Calls: []callView{call}})
	}
	return true
}

func (c *conversation) endTurn() {
	if c.turn == nil {
		return
	}
	e := entry{Anchor: "end-" + anchorOf(index.PositionOf(*c.turn))}
	switch turn := c.turn.Turn; turn.Outcome {
	case adapter.OutcomeFailed:
		e.Event = &event{Text: strings.TrimSuffix("The turn failed: "+turn.Error, ": "), Tone: page.Bad}
	case adapter.OutcomeAborted:
		e.Event = &event{Text: "The turn was interrupted.", Tone: page.Warn}
	case adapter.OutcomeRunning:
		e.Event = &event{Text: "This turn has not ended.", Tone: page.Muted}
	}
	if c.turn = nil; e.Event != nil {
		c.entries = append(c.entries, e)
	}
}
