package index

import (
	"bytes"
	"iter"
	"slices"
)

// of yields a file's facts in step order. While the table lacks the file, they
// are worked out from its spans.
func (f factTable[T]) of(v *View, file *File) iter.Seq[storedFact[T]] {
	return func(yield func(storedFact[T]) bool) {
		for step, rows := range f.rowsOf(v, file) {
			for _, row := range rows {
				if !yield(storedFact[T]{value: row.value, file: file.Number, step: step}) {
					return
				}
			}
		}
	}
}

func (f factTable[T]) rowsOf(v *View, file *File) iter.Seq2[int, []fact[T]] {
	return func(yield func(int, []fact[T]) bool) {
		if v.tx.isFilled(f, file.Number) {
			for at, value := range v.tx.under(f.name, numbers(file.Number)) {
				if !yield(int(number(at, 1)), decodeFacts[T](value)) {
					return
				}
			}
			return
		}
		for span := range v.readFile(file).forward(0) {
			if !yield(span.Step, f.rowsFor(file, &span)) {
				return
			}
		}
	}
}

// before yields a file's facts from before a step, last first.
func (f factTable[T]) before(v *View, file *File, step int) iter.Seq[storedFact[T]] {
	return func(yield func(storedFact[T]) bool) {
		each := func(step int, rows []fact[T]) bool {
			for _, row := range slices.Backward(rows) {
				if !yield(storedFact[T]{value: row.value, file: file.Number, step: step}) {
					return false
				}
			}
			return true
		}
		if !v.tx.isFilled(f, file.Number) {
			for span := range v.readFile(file).backward(step - 1) {
				if !each(span.Step, f.rowsFor(file, &span)) {
					return
				}
			}
			return
		}
		for at, value := range v.tx.before(f.name, numbers(file.Number, uint64(step))) {
			if number(at, 0) != file.Number || !each(int(number(at, 1)), decodeFacts[T](value)) {
				return
			}
		}
	}
}

// under yields the facts with a key that begins with prefix, in order of key.
func (f factTable[T]) under(v *View, prefix []byte) iter.Seq[storedFact[T]] {
	prefix = prefix[:min(len(prefix), maxFactKey)]
	return func(yield func(storedFact[T]) bool) {
		for entry := range v.tx.under(f.keysBucket(), prefix) {
			if found := f.lookUp(v.tx, entry); bytes.HasPrefix(found.key, prefix) && !yield(found) {
				return
			}
		}
	}
}
