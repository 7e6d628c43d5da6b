package index

import "github.com/codexd/codexd/adapter"

// RootOf returns the id of the session that a person has open when s runs. That
// session may not be stored. See [adapter.RootOf].
func (v *View) RootOf(s *Session) string {
	return adapter.RootOf(&s.Session, func(id string) *adapter.Session {
		if above := v.Session(id); above != nil {
			return &above.Session
		}
		return nil
	})
}

// Subagents returns a function that gives the stored sessions which a session's
// agents started, at any remove: subagents, reviewers and guardians, but no
// forks. It may leave out those that were not at work within the time bounds of
// period. Making it decodes the rows of the others, so keep it for as long as the view.
func (v *View) Subagents(period Filter) func(id string) []*Session {
	children := map[string][]string{}
	for _, h := range v.headings() {
		if h.flags&childFlag != 0 && h.mayOverlap(period) {
			child := v.Session(string(h.id))
			children[child.StartedBy()] = append(children[child.StartedBy()], child.ID)
		}
	}
	return func(root string) (subagents []*Session) {
		adapter.Descend(root, func(id, parent string) []string {
			if parent != "" {
				subagents = append(subagents, v.Session(id))
			}
			return children[id]
		})
		return subagents
	}
}

// HistoryMissing reports whether s began with another session's history, and a
// file that is needed to read that history was never stored.
func (v *View) HistoryMissing(s *Session) bool {
	_, whole := v.History(s)
	return !whole
}
