package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unique"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/index/report/internal/wording"
)

// batchLength is about how many spans a view holds at once. A stored span's
// strings share memory with its whole chunk, so a view copies those that it keeps.
const batchLength = 2048

// batches yields spans in runs, each valid until the next. A run ends before a
// call that is no poll, or before a turn, so a script stays with its nested calls.
func batches(spans iter.Seq[adapter.Span]) iter.Seq[[]adapter.Span] {
	return func(yield func([]adapter.Span) bool) {
		var batch []adapter.Span
		for s := range spans {
			if len(batch) >= batchLength && (s.Turn != nil || s.Type == adapter.TypeTool && !s.Call.Poll) {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
			batch = append(batch, s)
		}
		yield(batch)
	}
}

// keepOwn drops context from spans, in place.
func keepOwn(spans []adapter.Span) []adapter.Span {
	return slices.DeleteFunc(spans, func(s adapter.Span) bool { return !adapter.IsOwn(s) })
}

func label(c *adapter.Call) string { return wording.Line(action.Label(c)) }

func refTo(s action.Step) CallRef {
	ran := s.Ran()
	ref := CallRef{s.Session, s.ID(), strings.Clone(s.Call.Name), label(ran[0].Call)}
	if len(ran) > 1 && ran[0].Type == adapter.TypeNested {
		ref.Summary += ", and " + english.Plural(len(ran)-1, "more call", "")
	}
	return ref
}

// durationOf returns how long a call took, by Codex's measure if it has one.
func durationOf(s action.Step) (ms int64, known bool) {
	if s.Call.DurationMS != nil {
		return *s.Call.DurationMS, true
	}
	return int64(s.End - s.Start), s.Start != 0 && s.End > s.Start && s.Call.Outcome != adapter.OutcomeRunning
}

func (u *ToolUse) addSlow(steps []action.Step) {
	for _, s := range steps {
		ms, known := durationOf(s)
		if !known || s.Call.Poll || len(u.Slowest) == listLength && ms <= u.Slowest[listLength-1].DurationMS {
			continue
		}
		u.Slowest = append(u.Slowest, SlowCall{refTo(s), ms, s.Call.Outcome})
		slices.SortStableFunc(u.Slowest, func(a, b SlowCall) int { return cmp.Compare(b.DurationMS, a.DurationMS) })
		u.Slowest = u.Slowest[:min(len(u.Slowest), listLength)]
	}
}

// repeats finds the calls that one session made more than once.
type repeats struct {
	runs     map[callIdentity]callRuns
	repeated []*RepeatedCall // in the order of their second runs
	retries  int
}

type callIdentity struct {
	name  unique.Handle[string]
	input uint32
}

// callRuns is small, as a session has one for each distinct call.
type callRuns struct {
	rollout    string // of the first run
	serial     int64
	repeated   *RepeatedCall // nil until the second run
	firstError bool
	lastFailed bool
}

func (r *repeats) add(steps []action.Step) {
	for _, s := range steps {
		if s.Call.Poll || s.Call.InputDigest == 0 {
			continue
		}
		identity := callIdentity{unique.Make(s.Call.Name), s.Call.InputDigest}
		runs, known := r.runs[identity]
		if known {
			r.addRepeat(&runs, s)
		} else {
			runs = callRuns{rollout: s.Rollout, serial: cmp.Or(s.Serial, int64(s.Step)), firstError: s.Call.Outcome.IsError()}
		}
		runs.lastFailed = failed(s.Call)
		r.runs[identity] = runs
	}
}

func (r *repeats) addRepeat(runs *callRuns, s action.Step) {
	if runs.repeated == nil {
		runs.repeated = &RepeatedCall{CallRef: refTo(s), Runs: 1}
		runs.repeated.SpanID = adapter.Span{Session: s.Session, Rollout: runs.rollout, Serial: runs.serial}.ID()
		if runs.firstError {
			runs.repeated.Errors++
		}
		r.repeated = append(r.repeated, runs.repeated)
	}
	runs.repeated.Runs++
	if s.Call.Outcome.IsError() {
		runs.repeated.Errors++
	}
	if runs.lastFailed {
		r.retries++
	}
}

func (u *ToolUse) addRepeats(r repeats) {
	u.Retries += r.retries
	for _, call := range r.repeated {
		u.Duplicates += call.Runs - 1
		u.Repeated = append(u.Repeated, *call)
	}
	slices.SortStableFunc(u.Repeated, func(a, b RepeatedCall) int { return b.Runs - a.Runs })
	u.Repeated = u.Repeated[:min(len(u.Repeated), listLength)]
}
