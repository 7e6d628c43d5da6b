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
	sums, err := newSums(q, view)
	if err != nil {
		return Stats{}, err
	}
	rollups, err := view.Rollups(q.Filter)
	if err != nil {
		return Stats{}, err
	}
	var newest adapter.Instant // reading of a limit
	for r := range rollups {
		if sums.add(r); r.Active >= newest-limitsWithin {
			sums.limits = adapter.MergeRateLimits(sums.limits, view.Session(r.Session).RateLimits())
			for _, l := range sums.limits {
				newest = max(newest, l.At)
			}
		}
	}
	sums.limits = slices.DeleteFunc(sums.limits, func(l adapter.RateLimit) bool { return l.At < newest-limitsWithin })
	return sums.stats(), nil
}

// limitsWithin is how much older than the newest reading that of another window
// may be. Beyond it, the window is one that the account no longer has.
const limitsWithin = adapter.Instant(31 * 24 * time.Hour / time.Millisecond)

type sums struct {
	StatsQuery
	view      *index.View
	key       func(session string, u index.Usage) string
	groups    map[string]*sum
	spellings map[string]adapter.Optional // of each repository, the first in order
	total     sum
	limits    []adapter.RateLimit
}

type sum struct {
	Group
	ledger ledger
	last   string // the session added last
}

func newSums(q StatsQuery, view *index.View) (*sums, error) {
	var at adapter.Instant // rows come in runs of one quarter
	var day string
	dayOf := func(_ string, u index.Usage) string {
		if u.At != at {
			at, day = u.At, q.Calendar.day(u.At)
		}
		return day
	}
	paths, spellings := map[adapter.Optional]string{"": ""}, map[string]adapter.Optional{}
	repoOf := func(session string, _ index.Usage) string {
		repo := view.Session(session).Repo
		if _, known := paths[repo]; !known {
			path := remote.Path(string(repo))
			paths[repo], spellings[path] = path, min(repo, cmp.Or(spellings[path], repo))
		}
		return paths[repo]
	}
	key, known := map[Grouping]func(session string, u index.Usage) string{
		ByDay:     dayOf,
		ByModel:   func(_ string, u index.Usage) string { return u.Model },
		ByRepo:    repoOf,
		BySession: func(session string, _ index.Usage) string { return session },
		ByTool:    func(_ string, u index.Usage) string { return u.Tool },
	}[q.By]
	if !known {
		return nil, fmt.Errorf("cannot group by %q; use day, model, repo, session or tool", q.By)
	}
	return &sums{StatsQuery: q, view: view, key: key, spellings: spellings, groups: map[string]*sum{}}, nil
}

func (s *sums) add(r index.Rollup) {
	for _, u := range r.Usage {
		switch {
		case s.Model != "" && u.Model != s.Model:
		case s.By == ByTool && u.Tool == "":
		case s.By == ByModel && u.Responses == 0 && u.ToolCalls == 0: // a person's turn has no model
		default:
			entry(s.groups, s.key(r.Session, u)).add(r.Session, u)
			s.total.add(r.Session, u)
		}
	}
}

func (s *sum) add(session string, u index.Usage) {
	if s.ledger == nil {
		s.ledger = ledger{}
	}
	if s.last != session {
		s.last = session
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
			group.Key = s.spellings[key]
		case BySession:
			session := s.view.Session(key)
			group.Name, group.Subject = string(session.Name), string(cmp.Or(session.Subject, session.AgentPath))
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
