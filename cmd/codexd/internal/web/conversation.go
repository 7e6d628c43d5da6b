package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/live"
)

// A part is one page of a session's spans, arranged for reading.
type part struct {
	ID      string
	Entries []entry
	// Earlier and Later bring the parts on either side, and Follow this one as it grows.
	Earlier, Later  partLink
	Follow, Version string
}

// A partLink has the address of a part alone, and of a whole page that shows it.
type partLink struct{ Part, Page string }

// An entry is one block of a conversation. One of its last five fields is set.
type entry struct {
	Anchor string
	Here   bool // it is the place that was asked for

	Speech  *speech
	Calls   []callView
	Context []entry // inherited turns
	Event   *event
	Finding *live.Alert
}

// A speech is something that was typed or replied.
type speech struct {
	Who, Class     string
	Text, Question string
	IsReply        bool
	Time           adapter.Instant
	RolledBack     bool
}

// An event is a remark of codexd's own. If it has Details, they can be unfolded.
type event struct {
	Text, Details string
	Link          string
	Tone          page.Tone
}

func anchorOf(at index.Position) string { return "at-" + at.Rollout + "-" + strconv.Itoa(at.Step) }

func findingAnchor(finding live.Alert) string { return "finding-" + finding.ID }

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

// speechOf returns nil for text that Codex injected.
func speechOf(span adapter.Span) *speech {
	s := &speech{Text: strings.Trim(span.Text, "\r\n"), Time: span.Start, RolledBack: span.RolledBack}
	switch prompt := span.Prompt; {
	case prompt == nil:
		s.Who, s.Class, s.IsReply = "Codex", "reply", true
		if span.Phase == "commentary" {
			s.Who, s.Class = "", "reply commentary"
		}
	case prompt.Actor == adapter.ActorHuman:
		s.Who, s.Class, s.Question, s.Text = "You", "ask", prompt.Question, cmp.Or(s.Text, "(no text)")
	case prompt.Actor == adapter.ActorAgent:
		s.Who, s.Class, s.Text = "Brief from another agent", "ask brief", cmp.Or(s.Text, "(encrypted)")
	case prompt.Form != "" && prompt.Form != adapter.FormSkill:
		s.Who, s.Class = "You ("+string(prompt.Form)+")", "ask"
	default:
		return nil
	}
	return s
}

func (p *part) addLinks(from daemon.Page) {
	session := sessionLink(from.Transcript.Session.ID)
	link := func(parameter string, at index.Position) partLink {
		return partLink{positionLink(session+"/part", parameter, at), positionLink(session, parameter, at)}
	}
	if from.Earlier {
		p.Earlier = link("before", from.First)
	}
	switch {
	case from.Later:
		p.Later = link("after", from.Last)
	case from.Earlier:
		p.Follow = link("from", from.First).Part
	default:
		p.Follow = session + "/part"
	}
}
