package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
)

// ErrNoSession means that a reference names no session, or more than one.
var ErrNoSession = errors.New("no such session")

// Order says how sessions are sorted. Ties are newest first.
type Order string

// The orders.
const (
	ByRecent   Order = "recent"
	ByTokens   Order = "tokens" // own tokens
	ByErrors   Order = "errors"
	ByDuration Order = "duration"
)

// Listing asks for session rows.
type Listing struct {
	Filter
	// All adds subagents, reviewers and guardians, as does asking for a source
	// or a session.
	All          bool     `json:"all,omitempty"`
	Sort         Order    `json:"sort,omitempty"`
	MinErrorRate *float64 `json:"min_error_rate,omitempty"`
	Limit        int      `json:"limit,omitempty"` // 0 for all
}

// A heading is what is known of a session without decoding its row.
type heading struct {
	id     []byte
	active adapter.Instant
	flags  uint64
}

// headings returns the sessions in scope, by id.
func (v *View) headings() (headings []heading) {
	for key, value := range v.tx.under(sessionsBucket, nil) {
		id, home := splitSessionKey(key)
		if n := len(headings); !slices.Contains(v.homes, home) || n > 0 && bytes.Equal(headings[n-1].id, id) {
			continue
		}
		if len(v.homes) > 1 || v.scope.OnDisk {
			_, value = v.preferred(string(id))
		}
		if value != nil {
			headings = append(headings, heading{id, adapter.Instant(number(value, 0)), number(value, 1)})
		}
	}
	return headings
}

// Each yields the sessions that a listing selects, newest first, without regard
// to its Sort and Limit.
func (v *View) Each(l Listing) (iter.Seq[*Session], error) {
	headings := v.headings()
	if l.Session != "" {
		only, err := v.Resolve(l.Session)
		if err != nil {
			return nil, err
		}
		headings = slices.DeleteFunc(headings, func(h heading) bool { return string(h.id) != only.ID })
	}
	children := l.All || l.Source != "" || l.Session != ""
	slices.SortFunc(headings, func(a, b heading) int { return cmp.Or(cmp.Compare(b.active, a.active), bytes.Compare(b.id, a.id)) })
	return func(yield func(*Session) bool) {
		for _, h := range headings {
			if h.active < l.Since {
				return
			}
			if h.flags&childFlag != 0 && !children {
				continue
			}
			if s := v.Session(string(h.id)); l.selects(s, h.active) && !yield(s) {
				return
			}
		}
	}, nil
}

func (l Listing) selects(s *Session, active adapter.Instant) bool {
	started := active
	if s.StartedAt != nil {
		started = adapter.InstantOf(*s.StartedAt)
	}
	return l.Admits(s) && l.overlaps(started, active) &&
		(l.MinErrorRate == nil || s.ToolErrorRate != nil && *s.ToolErrorRate >= *l.MinErrorRate)
}

// List returns the rows that a listing asks for.
func (v *View) List(l Listing) ([]adapter.Session, error) {
	measure, known := measures[cmp.Or(l.Sort, ByRecent)]
	if !known {
		return nil, fmt.Errorf("cannot sort by %q; use recent, tokens, errors or duration", l.Sort)
	}
	sessions, err := v.Each(l)
	if err != nil {
		return nil, err
	}
	var rows []adapter.Session
	for s := range sessions {
		if rows = append(rows, s.Session); measure == nil && len(rows) == l.Limit {
			break
		}
	}
	if measure != nil {
		slices.SortStableFunc(rows, func(a, b adapter.Session) int { return cmp.Compare(measure(&b), measure(&a)) })
	}
	if l.Limit > 0 {
		rows = rows[:min(len(rows), l.Limit)]
	}
	return rows, nil
}

// measures gives what each order sorts by. Unknown is -1, and so comes last.
var measures = map[Order]func(*adapter.Session) int64{
	ByRecent: nil,
	ByErrors: func(s *adapter.Session) int64 { return int64(s.ToolErrors) },
	ByTokens: func(s *adapter.Session) int64 { return *cmp.Or(s.OwnTokens, new(int64(-1))) },
	ByDuration: func(s *adapter.Session) int64 {
		if s.StartedAt == nil || s.EndedAt == nil {
			return -1
		}
		return s.EndedAt.Sub(*s.StartedAt).Milliseconds()
	},
}

// Resolve finds the session that a person means: by its id, by "last", by its
// name, or by a unique start or end of its id.
func (v *View) Resolve(reference string) (*Session, error) {
	if s := v.Session(reference); s != nil {
		return s, nil
	}
	if reference == "last" {
		sessions, _ := v.Each(Listing{}) // fails only for a Session
		for s := range sessions {
			return s, nil
		}
	}
	matches := v.named(reference)
	if part := []byte(strings.ToLower(reference)); len(matches) == 0 && len(part) > 0 {
		for _, h := range v.headings() {
			if bytes.HasPrefix(h.id, part) || bytes.HasSuffix(h.id, part) {
				matches = append(matches, string(h.id))
			}
		}
	}
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("%w: %q; `codexd sessions --all` lists them", ErrNoSession, reference)
	case 1:
		return v.Session(matches[0]), nil
	}
	return nil, ambiguous{reference, matches}
}

// named returns the sessions with a name, in any case unless some have it exactly.
func (v *View) named(name string) []string {
	var exact, similar []string
	for _, home := range v.homes {
		for key, value := range v.tx.under(namesBucket, numbers(home)) {
			id := string(key[8:])
			if name == "" || !bytes.EqualFold(value, []byte(name)) || slices.Contains(similar, id) || v.Session(id) == nil {
				continue
			}
			if similar = append(similar, id); string(value) == name {
				exact = append(exact, id)
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return similar
}

type ambiguous struct {
	reference string
	matches   []string
}

func (ambiguous) Unwrap() error { return ErrNoSession }

func (a ambiguous) Error() string {
	return fmt.Sprintf("%q matches %d sessions; give the end of one id, such as %s or %s",
		a.reference, len(a.matches), adapter.ShortID(a.matches[0]), adapter.ShortID(a.matches[1]))
}

// Missing returns the sessions whose files are all gone.
func (v *View) Missing() (missing []*Session) {
	for _, h := range v.headings() {
		if h.flags&missingFlag != 0 {
			missing = append(missing, v.Session(string(h.id)))
		}
	}
	return missing
}
