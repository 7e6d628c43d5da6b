package report

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/report/internal/wording"
)

// listLength is how many of the slowest and most repeated calls are kept.
const listLength = 5

// ToolUse says how tools were used. Its rates are shares of all tool calls.
type ToolUse struct {
	Tools []ToolCount `json:"tools"`
	// Duplicates are calls equal to an earlier one in the same session, polls
	// aside. Retries are those whose previous run failed.
	Duplicates    int      `json:"duplicates"`
	DuplicateRate *float64 `json:"duplicate_rate"`
	Retries       int      `json:"retries"`
	RetryRate     *float64 `json:"retry_rate"`
	StuckLoops    int      `json:"stuck_loops"`
	FailingLoops  int      `json:"failing_loops"`

	Slowest  []SlowCall     `json:"slowest"`
	Repeated []RepeatedCall `json:"repeated"`
	Failures []Failure      `json:"failures"`
}

// ToolCount is one row of the tool histogram.
type ToolCount struct {
	Name         string `json:"name"`
	Calls        int    `json:"calls"`
	Errors       int    `json:"errors"`
	BenignErrors int    `json:"benign_errors"`
	// Unsettled calls were aborted, still run, or ended without saying how.
	Unsettled int `json:"unsettled"`
}

// A CallRef names a call and where to find it.
type CallRef struct {
	SessionID string `json:"session_id"`
	SpanID    string `json:"span_id"`
	Tool      string `json:"tool"`
	Summary   string `json:"summary"` // its command, files or input, on one line
}

// A SlowCall is a call that took long.
type SlowCall struct {
	CallRef
	DurationMS int64           `json:"duration_ms"`
	Outcome    adapter.Outcome `json:"outcome"`
}

// A RepeatedCall is a call that one session made more than once.
type RepeatedCall struct {
	CallRef
	Runs   int `json:"runs"`
	Errors int `json:"errors"`
}

// histogram holds a tally for each tool's name.
type histogram map[string]*toolTally

type toolTally struct {
	adapter.Tally
	succeeded int
}

func (h histogram) add(own []adapter.Span) {
	for _, s := range own {
		if s.Type != adapter.TypeTool {
			continue
		}
		tally := entry(h, s.Call.Name)
		tally.Add(s)
		if s.Call.Outcome == adapter.OutcomeOK {
			tally.succeeded++
		}
	}
}

func (h histogram) rows() []ToolCount {
	rows := []ToolCount{}
	for name, t := range h {
		rows = append(rows, ToolCount{name, t.ToolCalls, t.ToolErrors, t.BenignErrors, t.ToolCalls - t.ToolErrors - t.succeeded})
	}
	slices.SortFunc(rows, func(a, b ToolCount) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return rows
}

// entry returns m[key], first making it if need be.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// A step is a tool call together with the calls that its script made.
type step struct {
	adapter.Span
	nested []adapter.Span
}

func stepsOf(own []adapter.Span) []step {
	type place struct {
		rollout string
		step    int
	}
	nested := map[place][]adapter.Span{}
	for _, s := range own {
		if s.Type == adapter.TypeNested {
			script := place{s.Rollout, s.Parent}
			nested[script] = append(nested[script], s)
		}
	}
	var steps []step
	for _, s := range own {
		if s.Type == adapter.TypeTool {
			steps = append(steps, step{s, nested[place{s.Rollout, s.Step}]})
		}
	}
	return steps
}

// summary says what the step did. For a script, that is what it ran.
func (s step) summary() string {
	if len(s.nested) == 0 {
		return wording.Call(s.Call)
	}
	if len(s.nested) == 1 {
		return wording.Call(s.nested[0].Call)
	}
	return wording.Call(s.nested[0].Call) + ", and " + english.Plural(len(s.nested)-1, "more call", "")
}

func (s step) ref() CallRef { return CallRef{s.Session, s.ID(), s.Call.Name, s.summary()} }

// duration returns how long the call took, by Codex's measure if it has one.
func (s step) duration() (ms int64, known bool) {
	if s.Call.DurationMS != nil {
		return *s.Call.DurationMS, true
	}
	return int64(s.End - s.Start), s.Start != 0 && s.End > s.Start && s.Call.Outcome != adapter.OutcomeRunning
}

func (u *ToolUse) addRepeats(steps []step) {
	type identity struct {
		name  string
		input uint32
	}
	type history struct {
		first      step
		tally      adapter.Tally
		lastFailed bool
	}
	histories := map[identity]*history{}
	var repeated []*history
	for _, s := range steps {
		if s.Call.Poll || s.Call.InputDigest == 0 {
			continue
		}
		h := entry(histories, identity{s.Call.Name, s.Call.InputDigest})
		h.tally.Add(s.Span)
		switch h.tally.ToolCalls {
		case 1:
			h.first = s
		case 2:
			repeated = append(repeated, h)
		}
		if h.lastFailed {
			u.Retries++
		}
		h.lastFailed = failed(s.Call)
	}
	for _, h := range repeated {
		u.Duplicates += h.tally.ToolCalls - 1
		u.Repeated = append(u.Repeated, RepeatedCall{h.first.ref(), h.tally.ToolCalls, h.tally.ToolErrors})
	}
	slices.SortStableFunc(u.Repeated, func(a, b RepeatedCall) int { return b.Runs - a.Runs })
	u.Repeated = u.Repeated[:min(len(u.Repeated), listLength)]
}

func (u *ToolUse) addSlow(steps []step) {
	for _, s := range steps {
		ms, known := s.duration()
		if !known || s.Call.Poll || len(u.Slowest) == listLength && ms <= u.Slowest[listLength-1].DurationMS {
			continue
		}
		u.Slowest = append(u.Slowest, SlowCall{s.ref(), ms, s.Call.Outcome})
		slices.SortStableFunc(u.Slowest, func(a, b SlowCall) int { return cmp.Compare(b.DurationMS, a.DurationMS) })
		u.Slowest = u.Slowest[:min(len(u.Slowest), listLength)]
	}
}
