package report

import (
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// addPrompt fills in the person's turn that was in force when a fact came about.
func (b *blamer) addPrompt(row *BlameRow, fact index.Fact) {
	s, turn, found := b.turnInForce(fact)
	if !found {
		return
	}
	row.Prompt, row.File, row.Line = adapter.Optional(b.view.Text(turn.Text)), adapter.Optional(turn.file.Path), turn.Line
	row.RolledBack = s.RolledBack(turn.file, turn.Step, turn.Offset)
	tells := func(t typedTurn) bool { return t.Question == "" && adapter.Telling(b.view.Text(t.Text)) != "" }
	earlier := turn
	for found && !tells(earlier) {
		earlier, found = b.turnBefore(earlier.file, earlier.Step)
	}
	if found && earlier.Step != turn.Step {
		row.EarlierPrompt = b.view.Text(earlier.Text)
	}
}

// turnBefore returns the last of the person's turns before a step of a file,
// other than what a compaction repeats.
func (b *blamer) turnBefore(file *index.File, step int) (typedTurn, bool) {
	for {
		turn, found := b.view.TurnBefore(file.Number, step)
		if step = turn.Step; !found || turn.Inherited != adapter.FromCompaction {
			return typedTurn{turn, file}, found
		}
	}
}

// turnInForce returns the turn that a fact's call served, and its session. For a
// subagent that is the turn in which it was given its task, as the person may
// have typed something else while it worked.
func (b *blamer) turnInForce(fact index.Fact) (s *index.Session, turn typedTurn, found bool) {
	s, at := fact.Session, fact.Time
	if !s.Child {
		if turn, found = b.turnBefore(fact.File, fact.Step); found {
			return s, turn, true
		}
	}
	adapter.Top(s.ID, func(string) string {
		above := b.view.Session(s.StartedBy())
		if above == nil {
			return ""
		}
		s, at = above, b.startOfTurn(s, at)
		return s.ID
	})
	if root := b.view.Session(b.view.RootOf(s)); root != nil { // an agent in between may be missing
		s = root
	}
	if _, known := b.typed[s.ID]; !known {
		b.typed[s.ID] = typedTurns(b.view, s)
	}
	for _, turn := range slices.Backward(b.typed[s.ID]) {
		if turn.Time <= at {
			return s, turn, true
		}
	}
	return s, turn, false
}

// startOfTurn returns when the turn began that a session was in at some moment.
func (b *blamer) startOfTurn(s *index.Session, at adapter.Instant) adapter.Instant {
	if _, known := b.outlines[s.ID]; !known {
		b.outlines[s.ID] = b.view.Outline(s)
	}
	for _, turn := range slices.Backward(b.outlines[s.ID]) {
		if turn.Start != 0 && turn.Start <= at {
			return turn.Start
		}
	}
	return at
}
