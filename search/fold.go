package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/index"
)

// A folder works out which of a text's turns are copies of which, so that there
// is one hit for each time that a person typed it.
//
// A session carries a turn by holding a copy, or by referring to a file that
// holds the turn or a copy. A copy comes from the original with its turn id or,
// failing that, from those in its own session or its nearest ancestor.
type folder struct {
	view    *index.View
	byText  map[uint64][]index.Turn
	texts   map[uint64]string
	origins map[index.Turn][]index.Turn
	ways    map[uint64]map[index.Turn][]*index.Session
}

func newFolder(view *index.View) *folder {
	return &folder{
		view: view, byText: map[uint64][]index.Turn{}, texts: map[uint64]string{},
		origins: map[index.Turn][]index.Turn{}, ways: map[uint64]map[index.Turn][]*index.Session{},
	}
}

func cached[K comparable, V any](cache map[K]V, key K, load func(K) V) V {
	value, known := cache[key]
	if !known {
		value = load(key)
		cache[key] = value
	}
	return value
}

func (f *folder) turns(text uint64) []index.Turn { return cached(f.byText, text, f.view.Turns) }

func (f *folder) text(text uint64) string { return cached(f.texts, text, f.view.Text) }

func (f *folder) sessionOf(turn index.Turn) *index.Session {
	session, _ := f.view.File(turn.File)
	return session
}

// textsOf returns the texts that a session may have typed or inherited.
func (f *folder) textsOf(session *index.Session) map[uint64]bool {
	files := slices.Clone(session.Stored())
	history, _ := f.view.History(session)
	for _, stretch := range history {
		_, file := f.view.Rollout(stretch.Rollout)
		files = append(files, file)
	}
	texts := map[uint64]bool{}
	for _, file := range files {
		for _, turn := range f.view.TurnsOf(file) {
			texts[turn.Text] = true
		}
	}
	return texts
}

// family returns a session and then those of its ancestors that are stored.
func (f *folder) family(session *index.Session) []*index.Session {
	family := []*index.Session{session}
	for _, id := range f.view.Ancestors(session) {
		if ancestor := f.view.Session(id); ancestor != nil {
			family = append(family, ancestor)
		}
	}
	return family
}

// originsOf returns the typed turns that a copy may be of.
func (f *folder) originsOf(copied index.Turn) []index.Turn {
	return cached(f.origins, copied, func(index.Turn) []index.Turn {
		const uuidLength = 36 // shorter ids are not unique across sessions
		session := f.sessionOf(copied)
		typed := slices.DeleteFunc(slices.Clone(f.turns(copied.Text)), func(t index.Turn) bool { return t.Inherited != "" })
		if same := filter(typed, func(t index.Turn) bool {
			return len(t.TurnID) >= uuidLength && t.TurnID == copied.TurnID && f.sessionOf(t) != nil
		}); len(same) > 0 {
			return same
		}
		for i, member := range f.family(session) {
			theirs := filter(typed, func(t index.Turn) bool {
				return slices.ContainsFunc(member.Stored(), func(file *index.File) bool { return file.Number == t.File })
			})
			if len(theirs) == 0 || i == 0 && copied.Inherited == adapter.FromPrefix {
				continue
			}
			earlier := filter(theirs, func(t index.Turn) bool { return t.Time <= session.Thread[0].Created })
			if i == 0 || len(earlier) == 0 {
				return theirs
			}
			return earlier
		}
		return nil
	})
}

func filter(turns []index.Turn, keep func(index.Turn) bool) (kept []index.Turn) {
	for _, turn := range turns {
		if keep(turn) {
			kept = append(kept, turn)
		}
	}
	return kept
}

// isRemnant reports whether a copy is what a compaction left of a longer turn
// that is itself stored.
func (f *folder) isRemnant(copied index.Turn) bool {
	if copied.Inherited != adapter.FromCompaction || !codex.IsShortened(f.text(copied.Text)) {
		return false
	}
	for _, member := range f.family(f.sessionOf(copied)) {
		for _, file := range member.Stored() {
			for _, turn := range f.view.TurnsOf(file) {
				if codex.Shortens(f.text(copied.Text), f.view.Text(turn.Text)) {
					return true
				}
			}
		}
	}
	return false
}

// carriers returns the sessions that have a turn as context by way of its file:
// the one that holds it if it is an ancestor's, and those that refer to it.
func (f *folder) carriers(turn index.Turn) (carriers []*index.Session) {
	session, file := f.view.File(turn.File)
	if session == nil || turn.Dropped || f.isRemnant(turn) {
		return nil
	}
	undone, byAncestor := file.RolledBack(turn.Step)
	if turn.Inherited != "" && !byAncestor {
		if origins := f.originsOf(turn); len(origins) == 0 || f.sessionOf(origins[0]).ID != session.ID {
			carriers = append(carriers, session)
		}
	}
	heirs := slices.DeleteFunc(f.view.Heirs(file), func(heir *index.File) bool { return undone || heir.BaseEnd <= turn.Offset })
	seen := map[uint64]bool{file.Number: true}
	for i := 0; i < len(heirs); i++ {
		if heir := heirs[i]; !seen[heir.Number] {
			seen[heir.Number], heirs = true, append(heirs, f.view.Heirs(heir)...)
			if heir.Thread != session.ID {
				carriers = append(carriers, f.view.Session(heir.Thread))
			}
		}
	}
	slices.SortFunc(carriers, func(a, b *index.Session) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(carriers, func(a, b *index.Session) bool { return a.ID == b.ID })
}

// inheritedBy returns the ids of all that carry any of turns.
func (f *folder) inheritedBy(turns []index.Turn) []string {
	ids := []string{}
	for _, turn := range turns {
		for _, carrier := range f.carriers(turn) {
			ids = append(ids, carrier.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (f *folder) copies(text uint64, keep func(index.Turn) bool) []index.Turn {
	return filter(f.turns(text), func(t index.Turn) bool { return t.Inherited != "" && f.sessionOf(t) != nil && keep(t) })
}

// withCopies returns a typed turn and its copies.
func (f *folder) withCopies(typed index.Turn) []index.Turn {
	return append(f.copies(typed.Text, func(t index.Turn) bool { return slices.Contains(f.originsOf(t), typed) }), typed)
}

// orphans returns the copies of the same absent original as copied, itself among them.
func (f *folder) orphans(copied index.Turn) []index.Turn {
	line := func(t index.Turn) []string {
		session := f.sessionOf(t)
		return append(f.view.Ancestors(session), session.ID, string(cmp.Or(session.ParentID, adapter.Optional(session.ID))))
	}
	ours := line(copied)
	return f.copies(copied.Text, func(t index.Turn) bool {
		if len(f.originsOf(t)) > 0 {
			return false
		}
		if t.TurnID != "" && copied.TurnID != "" {
			return t.TurnID == copied.TurnID
		}
		return slices.ContainsFunc(line(t), func(id string) bool { return slices.Contains(ours, id) })
	})
}

// standsIn reports whether a copy is the one to show for an absent original:
// the first copy in the oldest session that the filters admit.
func (f *folder) standsIn(copied index.Turn, admitted func(*index.Session) bool) bool {
	if len(f.originsOf(copied)) > 0 || f.isRemnant(copied) {
		return false
	}
	candidates := filter(f.orphans(copied), func(t index.Turn) bool { return admitted(f.sessionOf(t)) })
	return copied == slices.MinFunc(candidates, func(a, b index.Turn) int {
		first, second := f.sessionOf(a).Thread[0], f.sessionOf(b).Thread[0]
		return cmp.Or(cmp.Compare(first.Created, second.Created), strings.Compare(first.Thread, second.Thread),
			cmp.Compare(a.Order, b.Order), a.Step-b.Step)
	})
}

// inheritors returns the sessions that have a text as context by way of this
// turn. Of several ways to one session, the one that comes first in its
// transcript counts: its prefix before any compaction, and the oldest.
func (f *folder) inheritors(turn index.Turn) []*index.Session {
	return cached(f.ways, turn.Text, func(text uint64) map[index.Turn][]*index.Session {
		turns := slices.Clone(f.turns(text))
		slices.SortFunc(turns, func(a, b index.Turn) int {
			return cmp.Or(cmp.Compare(lateness(a), lateness(b)), index.CompareTurns(b, a))
		})
		ways, reached := map[index.Turn][]*index.Session{}, map[string]bool{}
		for _, turn := range turns {
			for _, carrier := range f.carriers(turn) {
				if !reached[carrier.ID] {
					reached[carrier.ID], ways[turn] = true, append(ways[turn], carrier)
				}
			}
		}
		return ways
	})[turn]
}

func lateness(turn index.Turn) int {
	if turn.Inherited == adapter.FromCompaction {
		return 1
	}
	return 0
}

// original returns the hit for a turn where it was typed.
func (f *folder) original(turn index.Turn) Hit {
	session, file := f.view.File(turn.File)
	hit := newHit(session, file, turn.Line, turn.Time)
	hit.TypedIn = adapter.Optional(session.ID)
	hit.InheritedBy = slices.DeleteFunc(f.inheritedBy(f.withCopies(turn)), func(id string) bool { return id == session.ID })
	hit.RolledBack = turn.Undone || !turn.Dropped && session.RolledBack(file, turn.Step, turn.Offset)
	hit.SourceMissing = hit.SourceMissing || turn.Dropped
	return hit
}

// copyIn returns the hit for a turn as context of a session.
func (f *folder) copyIn(carrier *index.Session, turn index.Turn) Hit {
	holder, file := f.view.File(turn.File)
	hit := newHit(carrier, file, turn.Line, turn.Time)
	hit.Inherited, hit.InheritedSource = true, adapter.Optional(cmp.Or(turn.Inherited, adapter.FromPrefix))
	if holder.ID == carrier.ID {
		hit.RolledBack, _ = file.RolledBack(turn.Step)
	}
	origins := []index.Turn{turn}
	if turn.Inherited != "" {
		origins = f.originsOf(turn)
	}
	if len(origins) == 0 {
		hit.InheritedBy = f.inheritedBy(f.orphans(turn))
	} else {
		original := f.original(origins[0])
		hit.TypedIn, hit.InheritedBy = original.TypedIn, original.InheritedBy
	}
	return hit
}
