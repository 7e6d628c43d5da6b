package live

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/text"
)

// memory is what is kept of a [Watch] between calls, and across restarts.
type memory struct {
	Last     adapter.Instant   `json:"last"`            // of the latest span
	Due      adapter.Instant   `json:"due,omitempty"`   // when a Ticker asked to be called
	Polls    bool              `json:"polls,omitempty"` // a writerChecker asked to be called again
	State    json.RawMessage   `json:"state,omitempty"`
	Members  map[string]member `json:"members,omitempty"`
	Episodes []episode         `json:"episodes,omitempty"`
}

// A member is what an alert needs to know of a session that was observed.
type member struct {
	Root    adapter.Optional `json:"root,omitempty"`
	Agent   adapter.Optional `json:"agent,omitempty"`
	Home    adapter.Optional `json:"home,omitempty"`
	Cwd     adapter.Optional `json:"cwd,omitempty"`
	Subject adapter.Optional `json:"subject,omitempty"`
	Last    adapter.Instant  `json:"last"`
}

// An episode is an alert, which may not have been published.
type episode struct {
	Alert    Alert           `json:"alert"`
	RaisedAt adapter.Instant `json:"raised"`          // the latest time
	Timed    bool            `json:"timed,omitempty"` // it was raised by time passing
	Stored   bool            `json:"stored,omitempty"`
	changed  bool
	unmasked bool // its texts are still as the analyst gave them
}

// mask makes the texts fit to be seen. It is slow, and an alert can be raised
// anew for every span, so it waits until the alert leaves its watch.
func (e *episode) mask() {
	if a := &e.Alert; e.unmasked {
		a.Title, a.Claim, a.Action, e.unmasked = text.Clip(a.Title, 100), text.Clip(a.Claim, 600), text.Clip(a.Action, 300), false
	}
}

func (e *episode) resolve(at adapter.Instant) {
	if e.Alert.State == Firing {
		e.Alert.State, e.Alert.ResolvedAt = Resolved, max(at, instant(e.Alert.FiredAt)).OrNil()
		e.changed = true
		e.outdateAdvice()
	}
}

func (m *memory) clone() memory {
	c := *m
	c.Members, c.Episodes = maps.Clone(m.Members), slices.Clone(m.Episodes)
	return c
}

func (m *memory) firing() int {
	n := 0
	for _, e := range m.Episodes {
		if e.Alert.State == Firing {
			n++
		}
	}
	return n
}

// byRecency returns the members' ids, the latest to write last.
func (m *memory) byRecency() []string {
	return slices.SortedFunc(maps.Keys(m.Members), func(a, b string) int {
		return cmp.Or(cmp.Compare(m.Members[a].Last, m.Members[b].Last), cmp.Compare(a, b))
	})
}

func (m *memory) addMember(from *origin, at adapter.Instant) {
	s := from.session
	joined := member{Home: s.Home, Cwd: s.Cwd, Subject: adapter.Optional(from.subject), Last: at}
	if root := adapter.RootOf(s, nil); root != s.ID {
		joined.Root, joined.Agent = adapter.Optional(root), cmp.Or(s.AgentPath, s.AgentName)
	}
	if m.Members == nil {
		m.Members = map[string]member{}
	}
	if _, known := m.Members[s.ID]; !known && len(m.Members) >= maxMembers {
		delete(m.Members, m.byRecency()[0])
	}
	m.Members[s.ID], m.Last = joined, max(m.Last, at)
}

// reset resolves every alert and forgets all else.
func (m *memory) reset(at adapter.Instant) {
	for i := range m.Episodes {
		m.Episodes[i].resolve(at)
	}
	*m = memory{Episodes: m.Episodes}
}

// expire resets m if, by now, nothing has been written for the quiet period.
func (m *memory) expire(now adapter.Instant, quiet Duration) bool {
	end := quiet.after(m.Last)
	if m.Last == 0 || now < end {
		return false
	}
	m.reset(end)
	return true
}
