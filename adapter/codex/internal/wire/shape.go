package wire

import (
	"sync"
	"unsafe"
)

// A Shape decodes one kind of JSON object that comes inside a string, such as a
// call's arguments. It is safe for concurrent use.
type Shape[T any] struct {
	// Blank gives the numbers that missing members stand for.
	Blank T

	idle sync.Pool // of *filled[T]
}

type filled[T any] struct {
	value  T
	filler *filler
}

// Decode is like [Unmarshal]. The result's Raw values share text's memory, and
// must not be changed.
func (s *Shape[T]) Decode(text string) (T, bool) {
	f, ok := s.idle.Get().(*filled[T])
	if !ok {
		f = &filled[T]{value: s.Blank}
		f.filler = newFiller(&f.value)
	}
	defer s.idle.Put(f)
	if f.filler.fill(unsafe.Slice(unsafe.StringData(text), len(text))) {
		return f.value, true
	}
	value := s.Blank
	ok = Unmarshal([]byte(text), &value)
	return value, ok
}
