package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// A LogQuery asks what was done. The filter's time bounds select work within
// sessions.
type LogQuery struct {
	index.Filter
	// Daily gives a session an entry for each of the Calendar's days on which it
	// was asked or did something, and not one for the whole period.
	Daily    bool     `json:"daily,omitempty"`
	Calendar Calendar `json:"calendar,omitempty"`
	Limit    int      `json:"limit,omitempty"` // the most sessions; 0 for all
}

// A Log has its entries newest first.
type Log struct {
	Entries []LogEntry `json:"entries"`
	More    bool       `json:"more"` // the limit left out older sessions
}

// A LogEntry is what a session that a person started did within a period,
// together with its subagents.
type LogEntry struct {
	SessionID     string           `json:"session_id"`
	Subject       adapter.Optional `json:"subject"`
	Title         string           `json:"title"` // see [adapter.Session.Title]
	Cwd           adapter.Optional `json:"cwd"`
	Repo          adapter.Optional `json:"repo"`
	Branch        adapter.Optional `json:"branch"`
	SourceMissing bool             `json:"source_missing"`
	Day           string           `json:"day,omitempty"` // in a daily log, if it is known
	// Time is that of its first ask or fact in the period.
	Time *time.Time `json:"time"`
	Asks []string   `json:"asks"`
	Work
	Ending
}

// LogOf answers q.
func LogOf(view *index.View, q LogQuery) (Log, error) {
	// A subagent can work on after its root's last line, so those select roots too.
	selected, err := view.Each(index.Listing{Filter: q.Filter, All: true})
	if err != nil {
		return Log{}, err
	}
	log, subagents, seen, sessions := Log{Entries: []LogEntry{}}, view.Subagents(q.Since), map[string]bool{}, 0
	for s := range selected {
		if root := view.Session(view.RootOf(s)); root != nil && q.Session == "" {
			s = root
		}
		if seen[s.ID] {
			continue
		}
		family := append(subagents(s.ID), s)
		for _, member := range family {
			seen[member.ID] = true
		}
		entries := q.entries(view, s, family)
		if len(entries) == 0 {
			continue
		}
		if sessions++; q.Limit > 0 && sessions > q.Limit {
			log.More = true
			break
		}
		log.Entries = append(log.Entries, entries...)
	}
	if q.Daily {
		slices.SortStableFunc(log.Entries, func(a, b LogEntry) int { return timeOrZero(b.Time).Compare(timeOrZero(a.Time)) })
	}
	return log, nil
}

func timeOrZero(t *time.Time) time.Time { return *cmp.Or(t, new(time.Time)) }

// A logDay gathers the work of one entry.
type logDay struct {
	first adapter.Instant
	asks  []string
	facts []index.Fact
}

func (q LogQuery) entries(view *index.View, s *index.Session, family []*index.Session) (entries []LogEntry) {
	days := map[string]*logDay{}
	dayOf := func(at adapter.Instant) *logDay {
		key := ""
		if q.Daily {
			key = q.Calendar.day(at)
		}
		day := entry(days, key)
		day.first = min(at, cmp.Or(day.first, at))
		return day
	}
	for _, turn := range typedTurns(view, s) {
		if q.Covers(turn.Time) {
			day := dayOf(turn.Time)
			day.asks = append(day.asks, view.Text(turn.Text))
		}
	}
	for _, fact := range factsOf(view, family) {
		if q.Covers(fact.Time) && !fact.Plan {
			day := dayOf(fact.Time)
			day.facts = append(day.facts, fact)
		}
	}
	turns := view.Outline(s)
	for _, turn := range turns { // a goal or an automation works with no ask
		if turn.Number > 0 && q.Covers(turn.Start) && (!s.Child || q.Session != "") {
			dayOf(turn.Start)
		}
	}
	if end := adapter.InstantOf(s.LastActive()); len(days) == 0 && !s.Child && s.EndedAt != nil && q.Covers(end) {
		dayOf(end) // a turn from before the period ended in it
	}

	for key, day := range days {
		period := index.Filter{Since: q.Since, Until: q.Until}
		if key != "" {
			start, end := q.Calendar.dayBounds(day.first)
			period.Since, period.Until = max(start, q.Since), min(end, cmp.Or(q.Until, end))
		}
		entries = append(entries, LogEntry{
			SessionID: s.ID, Subject: s.Subject, Title: s.Title(), Cwd: s.Cwd, Repo: s.Repo, Branch: s.Branch, SourceMissing: s.SourceMissing,
			Day: key, Time: day.first.OrNil(), Asks: append([]string{}, day.asks...), Work: sumFacts(day.facts), Ending: endingOf(view, s, turns, period),
		})
	}
	return entries
}

// dayBounds returns the start of the local day of a moment, and of the next.
func (c Calendar) dayBounds(at adapter.Instant) (start, end adapter.Instant) {
	const step = adapter.Instant(15 * time.Minute / time.Millisecond) // every time zone is a multiple of it
	day := c.day(at)
	for start = at - at%step; c.day(start-step) == day; {
		start -= step
	}
	for end = at - at%step; c.day(end) == day; {
		end += step
	}
	return start, end
}

// Redacted returns e with the secrets in its text masked. It leaves e as it is.
func (e LogEntry) Redacted() LogEntry {
	e.Subject, e.Title = adapter.Optional(RedactStart(string(e.Subject))), RedactStart(e.Title)
	e.Asks, e.Work = slices.Clone(e.Asks), e.Work.Redacted()
	for i := range e.Asks {
		maskSecrets(&e.Asks[i])
	}
	maskSecrets(&e.Cwd, &e.Repo, &e.Branch, &e.LastReply)
	maskSecrets(&e.Error)
	return e
}
