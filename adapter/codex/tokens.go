package codex

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

const (
	maxSnapshots = 64
	maxResponses = 16
)

// tokenState books each response once, though Codex reports it in up to two
// kinds of record, and repeats one of them freely.
type tokenState struct {
	Window int64 `json:"window,omitempty"`
	// Seen holds the recent values of the counter. A return to one adds nothing.
	Seen      []uint32 `json:"seen,omitempty"`
	Responses []uint32 `json:"responses,omitempty"` // recent response ids
	// Total and Last are the previous snapshot's.
	Total wire.Usage `json:"total"`
	Last  wire.Usage `json:"last"`
	// Recorded is true if a usage record has come since the counter last moved.
	// Counted is true if instead the counter booked its last move itself.
	Recorded bool `json:"recorded,omitempty"`
	Counted  bool `json:"counted,omitempty"`
	Answered bool `json:"answered,omitempty"` // the model has spoken in this file's own part
}

func (c *Converter) readUsageRecord(p *wire.Payload) {
	t, usage := &c.state.Tokens, usageOf(p.Usage)
	if !c.isOwn() || usage == nil || p.ThreadID != "" && p.ThreadID != c.summary.Thread {
		return
	}
	id := digest(p.ResponseID)
	if p.ResponseID != "" && slices.Contains(t.Responses, id) {
		return
	}
	t.Responses = remember(t.Responses, id, maxResponses)
	if t.Counted && usage.Input == t.Last.Input && usage.Output == t.Last.Output {
		t.Counted = false
		return
	}
	t.Recorded, t.Counted = true, false
	c.addResponse(usage, p.Model)
}

func (c *Converter) readCounter(p *wire.Payload) {
	t, total, last := &c.state.Tokens, p.Info.Total, p.Info.Last
	t.Window = cmp.Or(max(0, p.Info.ContextWindow), t.Window)
	c.extendTurn()
	if c.isOwn() {
		c.readRateLimits(&p.RateLimits)
	}
	if total.Total < 0 {
		return
	}
	c.summary.Counter = &adapter.Snapshot{
		Total: total.Total, Input: wire.Count(total.Input), Output: wire.Count(total.Output),
		Cached: wire.Count(total.Cached), Reasoning: wire.Count(total.Reasoning), At: c.now,
	}
	if open := c.state.Turns.Open; open != nil {
		open.Turn.Counter = c.summary.Counter
	}

	value := digest(strconv.FormatInt(total.Total, 36), strconv.FormatInt(max(0, total.Input), 36))
	if slices.Contains(t.Seen, value) {
		return
	}
	spent := c.spentSince(total, last)
	t.Seen, t.Total, t.Last = remember(t.Seen, value, maxSnapshots), total, last
	t.Counted, t.Recorded = spent != nil && c.isOwn() && !t.Recorded, false
	if t.Counted {
		c.addResponse(spent, "")
	}
}

// spentSince returns the usage that moved the counter to total, if any.
func (c *Converter) spentSince(total, last wire.Usage) *adapter.Usage {
	t := &c.state.Tokens
	inherits := c.summary.Base != "" || c.summary.ForkedFrom() != ""
	switch {
	case len(t.Seen) == 0 && inherits && !t.Answered && (c.summary.Base != "" || total.Total != last.Total):
		return nil // the parent's snapshot, repeated
	case len(t.Seen) > 0 && last == t.Last && total.Input >= t.Total.Input && total.Output >= t.Total.Output && t.Total.Input >= 0:
		// A response that was cut off moves the counter and leaves last as it was.
		last = wire.Usage{
			Input: total.Input - t.Total.Input, Output: total.Output - t.Total.Output,
			Cached: growth(t.Total.Cached, total.Cached), Reasoning: growth(t.Total.Reasoning, total.Reasoning),
		}
	}
	if usage := usageOf(last); usage != nil && usage.Total() > 0 { // an estimate of the context has no parts
		return usage
	}
	return nil
}

func growth(from, to int64) int64 {
	if from < 0 || to < 0 {
		return wire.Absent
	}
	return to - from
}

func usageOf(u wire.Usage) *adapter.Usage {
	if u.Input < 0 && u.Output < 0 {
		return nil
	}
	return &adapter.Usage{Input: max(0, u.Input), Output: max(0, u.Output), Cached: wire.Count(u.Cached), Reasoning: wire.Count(u.Reasoning)}
}

func (c *Converter) addResponse(usage *adapter.Usage, model string) {
	c.extendTurn()
	c.state.Turns.Billed = true
	c.add(adapter.Span{
		Type: adapter.TypeResponse, Model: cmp.Or(model, c.state.Model),
		Response: &adapter.Response{Usage: usage, ContextWindow: c.state.Tokens.Window, Tier: c.state.Settings.Tier, Limits: c.takeChangedLimits()},
	})
}
