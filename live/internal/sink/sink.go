// Package sink hands an alert to the desktop, a URL or a program. A claim
// quotes what an agent ran and printed, so each sink sees to it that this text
// stays text.
package sink

import (
	"context"
	"errors"
	"time"
)

// A Message is an alert made ready to send. Its texts are single lines.
type Message struct {
	ID                          string
	Title, Claim, Where, Action string
	Urgent                      bool
	JSON                        []byte // the whole alert, as an object
}

// A Sink sends a message, giving up when ctx ends. Its errors hold neither
// session text nor credentials.
type Sink func(ctx context.Context, m Message) error

// ErrRejected marks a failure that trying again will not mend.
var ErrRejected = errors.New("rejected")

// A BusyError is a failure whose receiver has asked to be left alone for a while.
type BusyError struct {
	Err        error
	RetryAfter time.Duration
}

func (e *BusyError) Error() string { return e.Err.Error() }
