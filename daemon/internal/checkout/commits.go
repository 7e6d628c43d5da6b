package checkout

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// IsHash reports whether text could be a commit's hash, whole or shortened.
func IsHash(text string) bool {
	return len(text) >= 4 && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// Resolve returns the hash of the commit that a name such as HEAD~2 stands for,
// or "".
func (c Checkout) Resolve(ctx context.Context, name string) string {
	out, err := c.git(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if hash := strings.TrimSpace(out); err == nil && IsHash(hash) {
		return hash
	}
	return ""
}

// Holds returns those of some whole hashes that are commits of the repository.
func (c Checkout) Holds(ctx context.Context, hashes []string) []string {
	hashes = slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return !IsHash(hash) })
	if len(hashes) == 0 {
		return nil
	}
	out, _ := c.git(ctx, strings.Join(hashes, "\n")+"\n", "cat-file", "--batch-check=%(objecttype) %(objectname)")
	return after(out, "commit ")
}

// An Origin is the commit that last changed a line.
type Origin struct {
	Hash      string // empty if the line is not committed yet
	Subject   string
	Committed time.Time
	Path      string // the file's name in that commit, from the top of the checkout
	// Cutoff is true if a shallow clone's history ends at this commit, so that the
	// line may be older.
	Cutoff bool
}

// Blame returns the origin of a line, numbered from 1, of a file in the checkout.
// A change of indentation does not count.
func (c Checkout) Blame(ctx context.Context, path string, line int) (Origin, error) {
	out, err := c.git(ctx, "", "blame", "--porcelain", "--no-textconv", "--no-root", "-w", "-M", fmt.Sprintf("-L%d,%[1]d", line), "--", path)
	hash, _, _ := strings.Cut(out, " ")
	if err != nil || strings.Trim(hash, "0") == "" {
		return Origin{}, err
	}
	field := func(name string) string { return strings.Join(after(out, name+" "), "") }
	origin := Origin{Hash: hash, Subject: field("summary"), Path: field("filename")}
	if unquoted, err := strconv.Unquote(origin.Path); err == nil {
		origin.Path = unquoted
	}
	seconds, err := strconv.ParseInt(field("committer-time"), 10, 64)
	origin.Committed = time.Unix(seconds, 0)
	if len(after(out, "boundary")) > 0 {
		shallow, _ := c.git(ctx, "", "rev-parse", "--is-shallow-repository")
		origin.Cutoff = strings.TrimSpace(shallow) == "true"
	}
	return origin, err
}
