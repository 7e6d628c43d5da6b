package adapter

// Response is the detail of one answer from the model.
type Response struct {
	Usage         *Usage `json:"usage,omitempty"`  // nil if the provider reported none
	ContextWindow int64  `json:"window,omitempty"` // Usage.Total over this is the context fill; 0 if unknown
}

// Usage is what one or more responses spent. Cached is part of Input and
// Reasoning is part of Output; they are nil where not reported.
type Usage struct {
	Input     int64  `json:"in"`
	Output    int64  `json:"out"`
	Cached    *int64 `json:"cached,omitempty"`
	Reasoning *int64 `json:"reasoning,omitempty"`
}

// Total returns input plus output.
func (u Usage) Total() int64 { return u.Input + u.Output }

// AddUsage returns the sum of a and b, where nil is unknown: the sum is nil
// only if both are. It changes neither.
func AddUsage(a, b *Usage) *Usage {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return &Usage{
		Input:     a.Input + b.Input,
		Output:    a.Output + b.Output,
		Cached:    addKnown(a.Cached, b.Cached),
		Reasoning: addKnown(a.Reasoning, b.Reasoning),
	}
}

func addKnown(a, b *int64) *int64 {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return new(*a + *b)
}

// Snapshot is one reading of Codex's cumulative counter, verbatim. The counter
// can start from a parent's, restart and go back, so snapshots are never added.
type Snapshot struct {
	Total     int64   `json:"total"`
	Input     *int64  `json:"in,omitempty"`
	Output    *int64  `json:"out,omitempty"`
	Cached    *int64  `json:"cached,omitempty"`
	Reasoning *int64  `json:"reasoning,omitempty"`
	At        Instant `json:"t,omitempty"`
}
