package daemon

import (
	"context"
	"errors"
	"iter"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

const (
	// pageSpans is about how many spans one response carries.
	pageSpans = 10_000
	pageLimit = 500 // sessions
)

// Sessions returns the rows that a listing asks for.
func (c *Client) Sessions(ctx context.Context, l index.Listing) ([]adapter.Session, error) {
	return sessionsRoute.ask(ctx, c, l)
}

// Session returns the row of the session that a person means by reference.
func (c *Client) Session(ctx context.Context, reference string) (adapter.Session, error) {
	rows, err := c.Sessions(ctx, index.Listing{Filter: index.Filter{Session: reference}, Limit: 1})
	if err != nil || reference == "" {
		return adapter.Session{}, errors.Join(err, noReference(reference))
	}
	return rows[0], nil
}

func noReference(reference string) error {
	if reference == "" {
		return badRequest(errors.New("name a session: an id, its start or end, a name, or last"))
	}
	return nil
}

var sessionsRoute = route[index.Listing, []adapter.Session]{
	path: "/v1/sessions", needs: stored,
	handle: func(c *call, l index.Listing) (rows []adapter.Session, err error) {
		err = c.read(func(v *index.View) (err error) {
			rows, err = v.List(l)
			return err
		})
		return rows, err
	},
}

// Transcript returns the spans of the session that a person means by reference.
func (c *Client) Transcript(ctx context.Context, reference string) (adapter.Transcript, error) {
	page, err := transcriptsRoute.ask(ctx, c, []string{reference})
	if err != nil {
		return adapter.Transcript{}, err
	}
	return page[0], nil
}

// Transcripts yields the transcripts of several sessions, in order. They come a
// page at a time, and the store is not held while the caller has them.
func (c *Client) Transcripts(ctx context.Context, references []string) iter.Seq2[adapter.Transcript, error] {
	return func(yield func(adapter.Transcript, error) bool) {
		for client, rest := *c, references; len(rest) > 0; client.Hasty = true {
			page, err := transcriptsRoute.ask(ctx, &client, rest[:min(len(rest), pageLimit)])
			if err != nil {
				yield(adapter.Transcript{}, err)
				return
			}
			for _, transcript := range page {
				if !yield(transcript, nil) {
					return
				}
			}
			rest = rest[len(page):]
		}
	}
}

// transcriptsRoute answers for the first of the sessions asked for, at least one.
var transcriptsRoute = route[[]string, []adapter.Transcript]{
	path: "/v1/transcripts", needs: stored,
	handle: func(c *call, references []string) (page []adapter.Transcript, err error) {
		err = c.read(func(v *index.View) error {
			spans := 0
			for _, reference := range references {
				session, err := v.Resolve(reference)
				if err != nil {
					return err
				}
				if spans < pageSpans {
					page = append(page, v.Transcript(session))
					spans += len(page[len(page)-1].WithContext())
				}
			}
			return nil
		})
		return page, err
	},
}
