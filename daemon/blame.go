package daemon

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/daemon/internal/blame"
	"github.com/codexd/codexd/daemon/internal/checkout"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// A BlameRequest names what [Client.Blame] is to trace.
type BlameRequest struct {
	Target string // a PATH, a PATH:LINE or a commit
	Dir    string // where a relative path starts; "" for the current folder
	// Fold makes one row of the successive edits of a file that one prompt led to.
	Fold  bool
	Limit int // the most rows; 0 for all
}

// Blame says which asks led to a file, a line or a commit. It is this process,
// and not the daemon, that reads the file and runs git.
func (c *Client) Blame(ctx context.Context, r BlameRequest) (report.Blame, error) {
	q, dir, target := blame.Query{Fold: r.Fold, Limit: r.Limit}, r.Dir, r.Target
	if target == "" {
		return report.Blame{}, badRequest(q.Validate())
	}
	if _, err := os.Lstat(absolute(dir, target)); err != nil { // a file's own name comes first
		if parts := regexp.MustCompile(`^(.+?):(\d+)(?:[-:,]\d+)*:?$`).FindStringSubmatch(target); parts != nil {
			number, _ := strconv.Atoi(parts[2]) // one that is too large is past any file's end
			return c.blameLine(ctx, q, dir, parts[1], number)
		}
		if checkout.IsHash(target) {
			return c.blameCommit(ctx, q, dir, target)
		}
		if strings.HasPrefix(target, "HEAD") {
			if commit, found := checkout.Find(absolute(dir, ".")).Commit(ctx, target); found {
				return c.blameCommit(ctx, q, dir, commit.Hash)
			}
		}
	}
	q.File = LocateFile(ctx, dir, target)
	answer, err := c.blameFile(ctx, q)
	return orNote(answer.Blame, "no session changed %s", target), err
}

// usualHash is how many digits of a hash git prints at the least, unless told otherwise.
const usualHash = 7

// blameCommit asks git about a commit only if no session printed its hash.
func (c *Client) blameCommit(ctx context.Context, q blame.Query, dir, hash string) (report.Blame, error) {
	if q.Commit = (&blame.Commit{Hash: hash}); len(hash) < usualHash {
		q.File = &index.FileQuery{Tail: hash} // a word such as "face" can also be a file's name
	}
	answer, err := blameRoute.ask(ctx, c, q)
	if err == nil && len(answer.Rows) == 0 {
		if commit, found := checkout.Find(absolute(dir, ".")).Commit(ctx, hash); found {
			q.Commit = blameCommitOf(commit)
			answer, err = c.blameAgain(ctx, q)
		}
	}
	return orNote(answer.Blame, "no session is known to have made the commit %.12s; a squashed one, or one made with --quiet, cannot be traced", hash), err
}

func blameCommitOf(c checkout.Commit) *blame.Commit {
	return &blame.Commit{Hash: c.Hash, Subject: c.Subject, Authored: adapter.InstantOf(c.Authored), Committed: adapter.InstantOf(c.Committed)}
}

// blameAgain asks a second time, when the store has just caught up.
func (c *Client) blameAgain(ctx context.Context, q blame.Query) (blame.Answer, error) {
	again := *c
	again.Hasty = true
	return blameRoute.ask(ctx, &again, q)
}

// blameFile asks once more if git confirms that sessions which were in doubt, such
// as those under a fork's remote or a former name, worked on this repository.
func (c *Client) blameFile(ctx context.Context, q blame.Query) (blame.Answer, error) {
	answer, err := blameRoute.ask(ctx, c, q)
	if err == nil && len(answer.Unconfirmed) > 0 && len(q.File.Roots) > 0 {
		if q.File.Commits = checkout.Checkout(q.File.Roots[0]).Holds(ctx, answer.Unconfirmed); len(q.File.Commits) > 0 {
			if q.Line != nil && q.Line.FormerFile != nil {
				q.Line.FormerFile.Commits = q.File.Commits
			}
			answer, err = c.blameAgain(ctx, q)
		}
	}
	return answer, err
}

// orNote says why an answer is empty, if it is.
func orNote(answer report.Blame, format string, args ...any) report.Blame {
	if len(answer.Rows) == 0 {
		answer.Notes = append(answer.Notes, fmt.Sprintf(format, args...))
	}
	return answer
}

var blameRoute = viewRoute("/v1/blame", blame.Of)
