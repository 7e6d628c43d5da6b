package daemon

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/codexd/codexd/index"
)

// ErrorKind says whose fault an error is. It is the same with or without a daemon.
type ErrorKind string

// The kinds of error.
const (
	KindBadRequest ErrorKind = "bad_request"
	KindNoSession  ErrorKind = "no_such_session"
	KindInternal   ErrorKind = "internal"
)

// KindOf returns the kind of an error that a [Client] returned, or "" for nil.
func KindOf(err error) ErrorKind {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, index.ErrNoSession):
		return KindNoSession
	case errors.Is(err, index.ErrBadRequest):
		return KindBadRequest
	}
	return KindInternal
}

// errorOfKind rebuilds an error that came over the socket.
func errorOfKind(kind ErrorKind, text string) error {
	err := errors.New(text)
	switch kind {
	case KindNoSession:
		return index.WithKind(index.ErrNoSession, err)
	case KindBadRequest:
		return badRequest(err)
	default:
		return err
	}
}

// badRequest marks err, which may be nil, as the fault of whoever asked.
func badRequest(err error) error { return index.WithKind(index.ErrBadRequest, err) }

// validate checks a request whose type has a Validate method.
func validate(in any) error {
	if request, ok := in.(interface{ Validate() error }); ok {
		return badRequest(request.Validate())
	}
	return nil
}

// recoverBug runs fn. If it panics, the stack is logged and an error returned, so
// that one bug costs one request or one round of background work.
func recoverBug(log *slog.Logger, fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("recovered from a bug", "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("this is a bug in codexd, so please report it: %v", cause)
		}
	}()
	return fn()
}
