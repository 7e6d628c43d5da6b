package blame

import (
	"fmt"
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/index"
)

// A Line is a line of a file as it is now.
type Line struct {
	// Digests has those of the file's distinctive lines, in order, by
	// [action.LineDigest]. Index is the line's place among them.
	Digests []uint32 `json:"digests"`
	Index   int      `json:"index"`

	// FormerFile is set if the file had another name in the line's commit.
	FormerFile *index.FileQuery `json:"former_file,omitempty"`
}

// commitSlack allows for git's whole seconds, and for clocks that differ a little.
const commitSlack adapter.Instant = 60_000

// traceLine adds the patches that added a line's text or, failing that, the call
// that made its commit.
func (b *blamer) traceLine(file index.FileQuery, line Line, commit *Commit) {
	patches, ambiguous := b.patchesThatAdded(file, line)
	// A patch from after the line was committed wrote it out again, or added a copy
	// that is gone. Git's dates prove that only if its history is the session's:
	// one that was imported or rewritten can have any dates.
	var inTime, doubtful []index.Fact
	for _, patch := range patches {
		switch {
		case commit == nil || patch.Time <= commit.Committed+commitSlack:
			inTime = append(inTime, patch)
		case !slices.Contains(file.Commits, patch.File.Commit):
			doubtful = append(doubtful, patch)
			b.doubt(patch)
		}
	}
	switch {
	case len(inTime) > 0:
		b.addAll(inTime)
	case len(doubtful) > 0:
		b.addAll(doubtful)
		b.Notes = append(b.Notes, fmt.Sprintf("git dates this line earlier, to commit %.7s, so the patch may only have written it again", commit.Hash))
	case commit != nil:
		b.addCommit(*commit)
		for i := range b.Rows {
			b.Rows[i].Path = adapter.Optional(file.Path)
		}
	}
	if len(b.Rows) == 0 && ambiguous {
		b.Notes = append(b.Notes, "the file has this line more than once, and the patches do not tell the copies apart")
	}
}

func (b *blamer) patchesThatAdded(file index.FileQuery, line Line) (patches []index.Fact, ambiguous bool) {
	type call struct {
		file uint64
		step int
	}
	seen := map[call]bool{}
	for _, name := range []*index.FileQuery{&file, line.FormerFile} {
		if name == nil {
			continue
		}
		for fact, certain := range b.view.Edits(*name) {
			added, at := b.addedLines(fact), call{fact.File.Number, fact.Step}
			switch {
			case seen[at] || !slices.Contains(added, line.Digests[line.Index]):
			case !certain:
				b.doubt(fact)
			case line.isAddedBy(added, line.Index):
				seen[at], patches = true, append(patches, fact)
			case !line.isAnyCopyAddedBy(added) && len(patches) == 0:
				return nil, true // this may be its patch, so an older one cannot be trusted
			default:
				ambiguous = true
			}
		}
	}
	return patches, ambiguous
}

// addedLines returns the digests of the lines that an edit added.
func (b *blamer) addedLines(fact index.Fact) (digests []uint32) {
	if added := fact.Edit.Added; added == nil || *added == 0 {
		return nil
	}
	span, _ := b.view.Span(fact.File, fact.Step)
	for _, edit := range action.FactsOf(span.Call, fact.File.Cwd).Edits {
		if edit.Path == fact.Edit.Path {
			digests = append(digests, edit.Lines...)
		}
	}
	return digests
}

// isAddedBy reports whether a patch's lines hold the copy of the line that stands
// at an index. If the file has several copies, the patch must have it together
// with as many of its neighbours, above or below, as tell it from the others.
func (l Line) isAddedBy(added []uint32, at int) bool {
	const mostNeighbours = 4
	for n := range mostNeighbours + 1 {
		for _, run := range [][]uint32{l.Digests[max(0, at-n) : at+1], l.Digests[at:min(len(l.Digests), at+n+1)]} {
			if countRuns(added, run) > 0 && countRuns(l.Digests, run) == 1 {
				return true
			}
		}
	}
	return false
}

func (l Line) isAnyCopyAddedBy(added []uint32) bool {
	for at, digest := range l.Digests {
		if digest == l.Digests[l.Index] && l.isAddedBy(added, at) {
			return true
		}
	}
	return false
}

// countRuns counts the places where lines holds run.
func countRuns(lines, run []uint32) (count int) {
	for at := range len(lines) - len(run) + 1 {
		if slices.Equal(lines[at:at+len(run)], run) {
			count++
		}
	}
	return count
}
