package action

import (
	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/internal/patch"
	"github.com/codexd/codexd/adapter/internal/shell"
)

// FactsOf returns the edits that a call applied, the commits that it made and
// the pull requests that it opened. cwd is its session's folder, for a call
// that records none. A call that is still open has no facts yet.
//
// Ask it of tool calls and nested calls alike: no fact is given twice. The
// result must not be changed.
func FactsOf(c *adapter.Call, cwd string) adapter.Facts {
	switch {
	case c == nil || c.Open:
		return adapter.Facts{}
	case c.Facts != nil:
		return *c.Facts
	case c.Examined || c.Script || c.Outcome != adapter.OutcomeOK:
		return adapter.Facts{}
	}
	var facts adapter.Facts
	for _, file := range c.Files {
		facts.Edits = append(facts.Edits, adapter.Edit{Path: shell.Resolve(folderOf(c, cwd), file), Kind: adapter.EditUpdate})
	}
	return facts
}

// LineDigest returns the digest by which [adapter.Edit] remembers an added
// line. Indentation and line endings do not count. distinctive is false for a
// line too common to trace, such as "}", which is never remembered.
func LineDigest(line string) (digest uint32, distinctive bool) { return patch.LineDigest(line) }
