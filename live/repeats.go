package live

import (
	"slices"

	"github.com/codexd/codexd/adapter"
)

// maxRepeats bounds how many different calls are counted at once.
const maxRepeats = 64

// A repeat counts the runs of one call.
type repeat struct {
	Input   uint32
	Count   int
	Earlier int      `json:",omitempty"` // how many of the runs were in earlier turns
	Episode string   // the first span
	Spans   []string // the latest
}

func (r *repeat) add(span adapter.Span) {
	id := span.ID()
	if slices.Contains(r.Spans, id) {
		return // the same run, now with its outcome
	}
	if r.Count++; r.Count == 1 {
		r.Episode = id
	}
	r.Spans = newest(append(r.Spans, id), maxSpanIDs)
}

// repeats counts several calls. The one that ran last comes last.
type repeats []repeat

// add counts a run of the call that has this input.
func (rs *repeats) add(w *Watch, input uint32, span adapter.Span) repeat {
	r := repeat{Input: input}
	if i := slices.IndexFunc(*rs, func(r repeat) bool { return r.Input == input }); i >= 0 {
		r = (*rs)[i]
		*rs = slices.Delete(*rs, i, i+1)
	} else if len(*rs) >= maxRepeats {
		oldest := (*rs)[0].Input
		rs.end(w, func(input uint32) bool { return input == oldest })
	}
	r.add(span)
	*rs = append(*rs, r)
	return r
}

// end forgets the calls that match, and resolves their alerts.
func (rs *repeats) end(w *Watch, match func(input uint32) bool) {
	*rs = slices.DeleteFunc(*rs, func(r repeat) bool {
		if match(r.Input) {
			w.Resolve(r.Episode)
			return true
		}
		return false
	})
}

// edited forgets every call but the one that made the edit: running that one
// again is still a repeat.
func (rs *repeats) edited(w *Watch, edit *callSummary) {
	rs.end(w, func(input uint32) bool { return input != edit.Input })
}
