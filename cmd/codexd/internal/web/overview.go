package web

import (
	"cmp"
	"context"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/cmd/codexd/internal/resume"
	"github.com/codexd/codexd/cmd/codexd/internal/transcript"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
	"github.com/codexd/codexd/live"
)

// An overview is all of a session's page but the conversation.
type overview struct {
	Session     adapter.Session
	Marks       []string
	Resume      string
	HistoryNote string
	Agent       *agentView // nil unless it has been active lately
	Spend       report.Spend

	Turns           []turnLink
	Findings        []findingLink
	FindingsPending bool
	Work            report.Work
	Family          []report.Node // empty if it has no relatives
	// Exported is true in a file, which has no other pages to link to.
	Exported bool
}

// A turnLink and a findingLink each lead to the element with the id Anchor. Link
// is for when that is not loaded.
type turnLink struct {
	index.TurnOutline
	Anchor, Link string
}

type findingLink struct {
	live.Alert
	Anchor, Link string
	Turn         int // 0 if it is not known
}

func readOverview(ctx context.Context, client *daemon.Client, page daemon.Page, findings []live.Alert) (o overview, err error) {
	s := page.Transcript.Session
	o = overview{Session: s, Marks: layout.Marks(s), HistoryNote: transcript.HistoryNote(page)}
	o.Resume = resume.Hint{SessionID: s.ID, ResumeID: adapter.RootOf(&s, nil), Archived: s.Archived, SourceMissing: s.SourceMissing}.String()
	if o.Work, err = client.Work(ctx, s.ID); err != nil {
		return o, err
	}
	tree, err := client.Tree(ctx, s.ID)
	if err != nil {
		return o, err
	}
	if i := slices.IndexFunc(tree.Nodes, func(n report.Node) bool { return n.ID == s.ID }); i >= 0 {
		o.Spend = report.Spend{OwnTokens: s.OwnTokens, CostUSD: tree.Nodes[i].CostUSD, UnpricedTokens: tree.Nodes[i].UnpricedTokens}
	}
	if len(tree.Nodes) > 1 {
		o.Family = tree.Nodes
	}
	turns, err := client.Outline(ctx, s.ID)
	for _, turn := range turns {
		if turn.Number > 0 {
			o.Turns = append(o.Turns, turnLink{turn, anchorOf(turn.At), positionLink(sessionLink(s.ID), "at", turn.At)})
		}
	}
	for _, finding := range findings {
		o.Findings = append(o.Findings, o.linkTo(finding))
	}
	return o, err
}

// linkTo leads to the turn in which a finding fired, or to the subagent that it is about.
func (o overview) linkTo(finding live.Alert) findingLink {
	link := findingLink{Alert: finding, Anchor: findingAnchor(finding), Link: sessionLink(finding.SessionID)}
	for _, turn := range o.Turns {
		if finding.SessionID == o.Session.ID && finding.FiredAt != nil && turn.Start <= adapter.InstantOf(*finding.FiredAt) {
			link.Link, link.Turn = turn.Link+"#"+link.Anchor, turn.Number
		}
	}
	return link
}

// redacted returns o with the secrets in its text masked. Findings and the
// session's row come masked already.
func (o overview) redacted() overview {
	o.Work, o.Turns, o.Family = o.Work.Redacted(), slices.Clone(o.Turns), slices.Clone(o.Family)
	for i := range o.Turns {
		o.Turns[i].Ask = report.RedactStart(o.Turns[i].Ask)
	}
	for i := range o.Family {
		o.Family[i].Label = report.RedactStart(o.Family[i].Label)
	}
	return o
}

// Heading returns what the session is shown by.
func (o overview) Heading() string { return cmp.Or(o.Session.Title(), "Untitled") }
