package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/internal/remote"
)

// A Grouping says what usage is added up by.
type Grouping string

// The groupings. Tokens belong to responses, so [ByTool] has none.
const (
	ByDay     Grouping = "day"
	ByModel   Grouping = "model"
	ByRepo    Grouping = "repo"
	BySession Grouping = "session"
	ByTool    Grouping = "tool"
)

// A StatsQuery asks for usage. The filter's time bounds and model select work
// within sessions; subagents and reviewers always count.
type StatsQuery struct {
	index.Filter
	By       Grouping `json:"by"`
	Calendar Calendar `json:"calendar,omitempty"`
	Prices   Prices   `json:"prices,omitempty"`
}

// Stats is own work, added up.
type Stats struct {
	By Grouping `json:"by"`
	// Groups has days oldest first, and anything else largest first.
	Groups []Group `json:"groups"`
	Total  Group   `json:"total"`
	Limits []Limit `json:"rate_limits"`
}

// A Group is the work that shares a key, which is null where it is unknown.
type Group struct {
	Key          adapter.Optional `json:"key"`
	Name         string           `json:"name,omitempty"`    // of a session
	Subject      string           `json:"subject,omitempty"` // of a session
	Sessions     int              `json:"sessions"`
	ToolCalls    int              `json:"tool_calls"`
	ToolErrors   int              `json:"tool_errors"`
	BenignErrors int              `json:"benign_errors"`
	Spend
}

// A Limit is the latest reading of one of the account's usage windows.
type Limit struct {
	ID            adapter.Optional `json:"limit_id"`
	WindowMinutes int64            `json:"window_minutes"`
	UsedPercent   float64          `json:"used_percent"`
	ResetsAt      *time.Time       `json:"resets_at"`
	AsOf          *time.Time       `json:"as_of"`
}

// StatsOf answers q from the store's roll-ups.
func StatsOf(view *index.View, q StatsQuery) (Stats, error) {
	sums, err := newSums(q)
	if err != nil {
		return Stats{}, err
	}
	sessions, err := view.Each(index.Listing{Filter: q.Filter, All: true})
	if err != nil {
		return Stats{}, err
	}
	for s := range sessions {
		sums.add(&s.Session, view.Usage(s, q.Filter))
		sums.limits = adapter.MergeRateLimits(sums.limits, s.RateLimits())
	}
	return sums.stats(), nil
}

type sums struct {
	StatsQuery
	key    func(*adapter.Session, index.Usage) string
	groups map[string]*sum
	total  sum
	limits []adapter.RateLimit
}

type sum struct {
	Group
	ledger ledger
	last   *adapter.Session
	repo   adapter.Optional // of the spellings seen, the first in order
}

func newSums(q StatsQuery) (*sums, error) {
	var at adapter.Instant // rows come in runs of one quarter
	var day string
	dayOf := func(_ *adapter.Session, u index.Usage) string {
		if u.At != at {
			at, day = u.At, q.Calendar.day(u.At)
		}
		return day
	}
	paths := map[adapter.Optional]string{"": ""}
	repoOf := func(s *adapter.Session, _ index.Usage) string {
		if _, known := paths[s.Repo]; !known {
			paths[s.Repo] = remote.Path(string(s.Repo))
		}
		return paths[s.Repo]
	}
	key, known := map[Grouping]func(*adapter.Session, index.Usage) string{
		ByDay:     dayOf,
		ByModel:   func(_ *adapter.Session, u index.Usage) string { return u.Model },
		ByRepo:    repoOf,
		BySession: func(s *adapter.Session, _ index.Usage) string { return s.ID },
		ByTool:    func(_ *adapter.Session, u index.Usage) string { return u.Tool },
	}[q.By]
	if !known {
		return nil, fmt.Errorf("cannot group by %q; use day, model, repo, session or tool", q.By)
	}
	return &sums{StatsQuery: q, key: key, groups: map[string]*sum{}}, nil
}

func (s *sums) add(session *adapter.Session, usage []index.Usage) {
	for _, u := range usage {
		if session.BoundaryUnknown {
			u.Tokens = nil // they may be the parent's
		}
		switch {
		case s.Model != "" && u.Model != s.Model:
		case s.By == ByTool && u.Tool == "":
		case s.By == ByModel && u.Responses == 0 && u.ToolCalls == 0: // a person's turn has no model
		default:
			entry(s.groups, s.key(session, u)).add(session, u)
			s.total.add(session, u)
		}
	}
}

func (s *sum) add(session *adapter.Session, u index.Usage) {
	if s.last == nil {
		s.ledger, s.repo = ledger{}, session.Repo
	}
	if s.last != session {
		s.last, s.repo = session, min(s.repo, session.Repo)
		s.Sessions++
	}
	s.ToolCalls += u.ToolCalls
	s.ToolErrors += u.ToolErrors
	s.BenignErrors += u.BenignErrors
	s.ledger.add(u.Model, u.Tokens)
}

func (s *sums) stats() Stats {
	stats := Stats{By: s.By, Groups: []Group{}, Total: s.total.Group, Limits: []Limit{}}
	stats.Total.Spend = s.total.ledger.spend(s.Prices)
	for key, group := range s.groups {
		group.Key, group.Spend = adapter.Optional(key), group.ledger.spend(s.Prices)
		switch s.By {
		case ByRepo:
			group.Key = group.repo
		case BySession:
			group.Name, group.Subject = string(group.last.Name), string(cmp.Or(group.last.Subject, group.last.AgentPath))
		}
		stats.Groups = append(stats.Groups, group.Group)
	}
	slices.SortFunc(stats.Groups, func(a, b Group) int {
		if s.By == ByDay {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(orZero(b.OwnTokens), orZero(a.OwnTokens)), b.ToolCalls-a.ToolCalls, cmp.Compare(a.Key, b.Key))
	})
	for _, l := range s.limits {
		stats.Limits = append(stats.Limits, Limit{adapter.Optional(l.LimitID), l.WindowMinutes, l.UsedPercent, l.ResetsAt.OrNil(), l.At.OrNil()})
	}
	slices.SortFunc(stats.Limits, func(a, b Limit) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.WindowMinutes, b.WindowMinutes))
	})
	return stats
}

// Top keeps the latest n days or the largest n groups, and all if n is 0. The
// total still covers every one.
func (s Stats) Top(n int) Stats {
	switch {
	case n == 0 || n >= len(s.Groups):
	case s.By == ByDay:
		s.Groups = s.Groups[len(s.Groups)-n:]
	default:
		s.Groups = s.Groups[:n]
	}
	return s
}

// orZero is for ordering only. A figure shown stays unknown.
func orZero(n *int64) int64 { return *cmp.Or(n, new(int64)) }
