package daemon

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// An ExportQuery asks for sessions to export.
type ExportQuery struct {
	Sessions []string `json:"sessions"` // references, as a person gives them
	Scope    string   `json:"scope"`    // as [report.ParseScope] reads it
	// InheritedLimit is how many inherited spans a session keeps; 0 for all.
	InheritedLimit int `json:"inherited_limit,omitempty"`
}

// An Export is one session's answer to an [ExportQuery].
type Export struct {
	report.Export
	// NoSuchTurn, if set, says that the session lacks the scope's turn. The
	// transcript then has no spans.
	NoSuchTurn string `json:"no_such_turn,omitempty"`
}

// Exports yields the sessions of a query, in order. The store is not held while
// the caller has one. Read its spans with [Client.ExportParts].
func (c *Client) Exports(ctx context.Context, q ExportQuery) iter.Seq2[Export, error] {
	return inPages(c, q.Sessions, func(client *Client, references []string) ([]Export, error) {
		return exportsRoute.ask(ctx, client, ExportQuery{references, q.Scope, q.InheritedLimit})
	})
}

// exportsRoute answers for the first of the sessions asked for, at least one.
var exportsRoute = viewRoute("/v1/exports", func(v *index.View, q ExportQuery) ([]Export, error) {
	scope, err := report.ParseScope(q.Scope)
	if err != nil {
		return nil, badRequest(err)
	}
	return fillPage(v, q.Sessions, func(s *index.Session) (Export, int, error) {
		e, err := scope.Export(v, s, report.ExportLimits{Inherited: q.InheritedLimit, Work: pageSpans})
		if errors.Is(err, index.ErrNoSuchTurn) {
			return Export{report.Export{Transcript: adapter.NewTranscript(s.Session, nil, nil)}, err.Error()}, 0, nil
		}
		return Export{Export: e}, sizeOf(e.Transcript), err
	})
})

// ExportParts yields an export's spans in order, some thousands at a time.
func (c *Client) ExportParts(ctx context.Context, e Export) iter.Seq2[adapter.Transcript, error] {
	return func(yield func(adapter.Transcript, error) bool) {
		if e.Rest == nil {
			yield(e.Transcript, nil)
			return
		}
		part := func(spans []adapter.Span) adapter.Transcript {
			return adapter.NewTranscript(e.Transcript.Session, e.Transcript.Counter, spans)
		}
		inherited, within := e.Transcript.WithContext(), map[index.Position]bool{}
		for _, span := range inherited[e.Leading:] {
			within[index.PositionOf(span)] = true
		}
		if !yield(part(inherited[:e.Leading]), nil) {
			return
		}
		client := *c
		client.Hasty = true // it has just caught up
		for page, err := range client.Pages(ctx, e.Transcript.Session.ID, *e.Rest) {
			spans := slices.DeleteFunc(page.Transcript.WithContext(), func(s adapter.Span) bool {
				return adapter.IsInherited(s) && !within[index.PositionOf(s)]
			})
			if !yield(part(spans), err) {
				return
			}
		}
	}
}
