package daemon

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/codexd/codexd/daemon/internal/checkout"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// A BlameRequest names what [Client.Blame] is to trace.
type BlameRequest struct {
	Target string // a PATH, a PATH:LINE or a commit
	Dir    string // where a relative path starts; "" for the current folder
	// Fold and Limit are as in [report.BlameQuery].
	Fold  bool
	Limit int
}

// Blame says which asks led to a file, a line or a commit. It is this process,
// and not the daemon, that reads the file and runs git.
func (c *Client) Blame(ctx context.Context, r BlameRequest) (report.Blame, error) {
	q, dir, target := report.BlameQuery{Fold: r.Fold, Limit: r.Limit}, r.Dir, r.Target
	if target == "" {
		return report.Blame{}, badRequest(q.Validate())
	}
	if _, err := os.Lstat(absolute(dir, target)); err != nil { // a file's own name comes first
		if parts := regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?:?$`).FindStringSubmatch(target); parts != nil {
			number, _ := strconv.Atoi(parts[2]) // one that is too large is past any file's end
			return c.blameLine(ctx, q, dir, parts[1], number)
		}
		if q.Commit = commitNamed(ctx, dir, target); q.Commit != "" {
			if len(target) < usualHash { // a word such as "face" can also be a file's name
				q.File = &index.FileQuery{Tail: target}
			}
			blame, err := blameRoute.ask(ctx, c, q)
			return orNote(blame, "no session is known to have made the commit %.12s; one that was made with --quiet, or rebased since, cannot be traced", q.Commit), err
		}
	}
	q.File = LocateFile(ctx, dir, target)
	blame, err := c.blameFile(ctx, q)
	return orNote(blame, "no session changed %s", target), err
}

// usualHash is how many digits of a hash git prints at the least, unless told otherwise.
const usualHash = 7

// commitNamed returns the hash that a target stands for, or "".
func commitNamed(ctx context.Context, dir, target string) string {
	if checkout.IsHash(target) {
		return target
	}
	if root := checkout.Find(absolute(dir, ".")); root != "" && strings.HasPrefix(target, "HEAD") {
		return root.Resolve(ctx, target)
	}
	return ""
}

// blameFile asks once more if git confirms that sessions which were in doubt, such
// as those under a fork's remote or a former name, worked on this repository.
func (c *Client) blameFile(ctx context.Context, q report.BlameQuery) (report.Blame, error) {
	blame, err := blameRoute.ask(ctx, c, q)
	if err == nil && len(blame.Unconfirmed) > 0 && len(q.File.Roots) > 0 {
		if q.File.Commits = checkout.Checkout(q.File.Roots[0]).Holds(ctx, blame.Unconfirmed); len(q.File.Commits) > 0 {
			if q.Line != nil && q.Line.FormerFile != nil {
				q.Line.FormerFile.Commits = q.File.Commits
			}
			again := *c
			again.Hasty = true
			blame, err = blameRoute.ask(ctx, &again, q)
		}
	}
	blame.Unconfirmed = nil
	return blame, err
}

// orNote says why an answer is empty, if it is.
func orNote(blame report.Blame, format string, args ...any) report.Blame {
	if len(blame.Rows) == 0 {
		blame.Notes = append(blame.Notes, fmt.Sprintf(format, args...))
	}
	return blame
}

var blameRoute = viewRoute("/v1/blame", report.BlameOf)
