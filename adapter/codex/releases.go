package codex

import "fmt"

// A release is a version of Codex, as the number after "0.". Zero is unknown.
type release int

const (
	lastInlineReview  release = 50  // later ones run /review as a thread of its own
	firstDatedTurns   release = 118 // the earliest known to give every turn a UUIDv7
	lastSilentFailure release = 144 // later ones record why a turn failed
	newestKnown       release = 177
)

func (h Header) release() release {
	const perMajor = 10_000
	var major, minor int
	_, _ = fmt.Sscanf(h.CLIVersion, "%d.%d", &major, &minor) // a number that is missing stays 0
	return release(major*perMajor + minor)
}

// IsKnownRelease reports whether the thread was started by a release of Codex
// whose format this package knows. If so, a file that makes little sense was
// more likely edited than written in a newer format.
func (h Header) IsKnownRelease() bool { return h.release() > 0 && h.release() <= newestKnown }
