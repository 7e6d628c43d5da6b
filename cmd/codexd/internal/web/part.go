package web

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/codexd/codexd/adapter"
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
