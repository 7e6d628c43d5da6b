package index

import "errors"

// These say whose fault an error is. Test for them with [errors.Is].
var (
	// ErrBadRequest means that a request cannot be answered as it was put.
	ErrBadRequest = errors.New("bad request")
	// ErrNoSession means that no selected home has the session that was named.
	ErrNoSession = errors.New("no such session")
)

// WithKind returns an error with the text of err that also matches kind, such as
// [ErrBadRequest]. It returns nil if err is nil.
func WithKind(kind, err error) error {
	if err == nil {
		return nil
	}
	return &kindError{kind, err}
}

type kindError struct{ kind, cause error }

func (e *kindError) Error() string   { return e.cause.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.cause} }
