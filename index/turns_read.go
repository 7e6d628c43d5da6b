package index

import (
	"cmp"
	"iter"
	"math"

	"github.com/codexd/codexd/adapter"
)

// Text returns a text by its number, or "" if it is retired.
func (v *View) Text(text uint64) string { return v.tx.text(text) }

// Turns returns every occurrence of a text, inside the view's scope or not.
func (v *View) Turns(text uint64) (turns []Turn) {
	for key, value := range v.tx.under(occurrencesBucket, numbers(text)) {
		turns = append(turns, decodeTurn(key, value))
	}
	return turns
}

// TurnsOf returns the turns that stand in one file.
func (v *View) TurnsOf(file *File) []Turn { return v.tx.turnsOf(file.Number) }

// TurnBefore returns the last human turn that stands in a file before a step.
func (v *View) TurnBefore(file uint64, step int) (Turn, bool) {
	for key, text := range v.tx.before(turnsBucket, numbers(file, uint64(step))) {
		if number(key, 0) == file {
			return v.tx.turn(number(text, 0), file, int(number(key, 1))), true
		}
		break
	}
	return Turn{}, false
}

// Timeline yields the turns from before a time back to since, newest first,
// whose texts are wanted. Unknown bounds are open.
func (v *View) Timeline(since, before adapter.Instant, wanted func(text uint64) bool) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		for key, value := range v.tx.before(timelineBucket, numbers(uint64(cmp.Or(before, math.MaxInt64)))) {
			text := number(value, 0)
			if adapter.Instant(number(key, 0)) < since || wanted(text) && !yield(v.tx.turn(text, number(key, 3), int(number(key, 2)))) {
				return
			}
		}
	}
}

// LastText returns the newest number given to a text or to a retirement.
func (v *View) LastText() uint64 { return v.tx.bucket(textsBucket).Sequence() }

// Texts yields the texts numbered after a mark, oldest first.
func (v *View) Texts(after uint64) iter.Seq2[uint64, string] {
	return func(yield func(uint64, string) bool) {
		for key := range v.tx.from(textsBucket, numbers(after+1)) {
			if !yield(number(key, 0), v.tx.text(number(key, 0))) {
				return
			}
		}
	}
}

// Retired returns the texts that were retired after one mark, up to another.
func (v *View) Retired(after, upTo uint64) (texts []uint64) {
	for key, text := range v.tx.from(retiredBucket, numbers(after+1)) {
		if number(key, 0) > upTo {
			break
		}
		texts = append(texts, number(text, 0))
	}
	return texts
}
