package adapter

// Outcome says how a call or a turn ended.
type Outcome string

// The outcomes. Only the second and third are errors.
const (
	OutcomeOK       Outcome = "ok"
	OutcomeFailed   Outcome = "failed"
	OutcomeDeclined Outcome = "declined"
	OutcomeAborted  Outcome = "aborted"
	OutcomeRunning  Outcome = "running"
	OutcomeUnknown  Outcome = "unknown" // it ended, and the file does not say how
)

// IsError reports whether o counts as an error.
func (o Outcome) IsError() bool { return o == OutcomeFailed || o == OutcomeDeclined }

// Call is the detail of a tool call, or of a call made by a script.
//
// A process that outlives its call is booked on the call that started it, not
// on the poll that saw it end, so one failed process is one error.
type Call struct {
	Name string `json:"name"` // MCP tools are mcp__SERVER__TOOL
	ID   string `json:"id,omitempty"`

	// Input, Output and Command are excerpts; a cut is marked in the text.
	// Output leaves out the header that Codex puts before it.
	Input   string   `json:"in,omitempty"`
	Output  string   `json:"out,omitempty"`
	Command string   `json:"cmd,omitempty"`   // the shell command, if it ran one
	Files   []string `json:"files,omitempty"` // the files it patched or tried to

	// The digests cover the whole text, so that equal calls and equal outputs
	// can be recognised. Timeouts and the like are not part of a command's
	// input. Zero means unknown.
	InputDigest  uint32 `json:"in_sum,omitempty"`
	OutputDigest uint32 `json:"out_sum,omitempty"`
	// OutputOffset is where the line that holds the output starts.
	OutputOffset int64 `json:"out_at,omitempty"`

	Outcome    Outcome `json:"outcome"`
	ExitCode   *int64  `json:"exit,omitempty"`
	DurationMS *int64  `json:"ms,omitempty"` // as measured by Codex

	Benign bool `json:"benign,omitempty"` // an error that means "nothing found" or "files differ"
	Poll   bool `json:"poll,omitempty"`   // it only waits for, or feeds, something already started
	Script bool `json:"script,omitempty"` // a code-mode exec: its nested spans say what it ran
	Open   bool `json:"open,omitempty"`   // more records are expected, so it will change again
}

// Turn is the detail of one stretch from a prompt to the final answer. While
// it runs, its span's End is the time of the last line written.
type Turn struct {
	// Outcome is unknown in releases that do not record where turns end.
	Outcome   Outcome `json:"outcome"`
	Error     string  `json:"error,omitempty"`
	ErrorKind string  `json:"error_kind,omitempty"` // such as usage_limit_exceeded
	// RootTurnID is the turn of the top session that a subagent's turn serves,
	// where recorded.
	RootTurnID string `json:"root_turn,omitempty"`
	// Counter is the cumulative token counter at the end of the turn so far.
	Counter *Snapshot `json:"counter,omitempty"`
	// RateLimits holds the last reading of each window during the turn.
	RateLimits []RateLimit `json:"limits,omitempty"`
}

// RateLimit is a reading of one of the account's usage windows. LimitID and
// WindowMinutes together name the window.
type RateLimit struct {
	LimitID       string  `json:"id,omitempty"`
	WindowMinutes int64   `json:"minutes"`
	UsedPercent   float64 `json:"used"`
	ResetsAt      Instant `json:"resets,omitempty"`
	At            Instant `json:"t,omitempty"`
}

// MergeRateLimits returns the newest reading of each window in a and b. It
// changes neither.
func MergeRateLimits(a, b []RateLimit) []RateLimit {
	merged := append([]RateLimit(nil), a...)
next:
	for _, reading := range b {
		for i, known := range merged {
			if known.LimitID == reading.LimitID && known.WindowMinutes == reading.WindowMinutes {
				if reading.At >= known.At {
					merged[i] = reading
				}
				continue next
			}
		}
		merged = append(merged, reading)
	}
	return merged
}
