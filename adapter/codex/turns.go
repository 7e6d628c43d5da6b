package codex

import (
	"cmp"
	"strconv"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/excerpt"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

const errorLimit = 400

type turnState struct {
	Open   *adapter.Span   `json:"open,omitempty"`
	Latest adapter.Instant `json:"latest,omitempty"` // the time of the last line
	// Explicit is true once the file has marked a turn's start. Before that, a
	// prompt opens a turn, and nothing says how it ends.
	Explicit bool `json:"explicit,omitempty"`

	// Of the turn at hand, own or copied:
	Bounded    bool `json:"bounded,omitempty"`     // it began with a start record, and has not ended
	Prompted   bool `json:"prompted,omitempty"`    // it is bounded, and has had a prompt event
	Caused     bool `json:"caused,omitempty"`      // something that we know set it off
	Worked     bool `json:"worked,omitempty"`      // the model has spoken
	HasContext bool `json:"has_context,omitempty"` // its turn_context has come

	// Responding is true while the model's items follow one another. Unbilled
	// counts such runs, for a turn whose provider reports no usage.
	Responding bool `json:"responding,omitempty"`
	Unbilled   int  `json:"unbilled,omitempty"`
	Billed     bool `json:"billed,omitempty"`

	// During /review, the reviewer's turn is echoed into its parent's file.
	Reviewing   bool `json:"reviewing,omitempty"`
	ReviewBegun bool `json:"review_begun,omitempty"`
}

func (c *Converter) startTurn(p *wire.Payload) {
	t := &c.state.Turns
	if t.Reviewing && !t.ReviewBegun {
		t.ReviewBegun = true
		return
	}
	c.state.Tokens.Window, c.state.Tokens.Recorded = max(0, p.ContextWindow), false
	if open := t.Open; open != nil && !t.Bounded && !t.Worked { // its prompt was written first
		turn := c.change(open).Turn
		turn.Outcome = adapter.OutcomeRunning
		t.Explicit, t.Bounded = true, true
		return
	}
	c.closeTurn(adapter.OutcomeUnknown)
	t.Explicit, t.Bounded, t.Reviewing = true, true, false
	if c.isOwn() {
		c.addTurn(p.TurnID, adapter.OutcomeRunning)
		if p.RootTurnID != p.TurnID {
			t.Open.Turn.RootTurnID = p.RootTurnID
		}
	}
}

func (c *Converter) openTurnForPrompt() {
	t := &c.state.Turns
	if t.Open == nil || !t.Bounded && t.Worked {
		heard := c.state.Prompts.Heard
		c.closeTurn(adapter.OutcomeUnknown)
		c.state.Prompts.Heard = heard
		c.addTurn("", adapter.OutcomeUnknown)
	}
	t.Caused, t.Responding, c.state.Reply = true, false, nil
	c.extendTurn()
}

func (c *Converter) addTurn(id string, outcome adapter.Outcome) {
	id = cmp.Or(id, "turn-"+strconv.Itoa(c.state.Serials.Count+1))
	c.state.Turns.Open = c.add(adapter.Span{
		Type: adapter.TypeTurn, TurnID: id, End: c.now,
		Turn: &adapter.Turn{Outcome: outcome, Counter: c.summary.Counter},
	})
	c.copySettings(c.state.Turns.Open.Turn)
}

// extendTurn notes that the open turn wrote the line at hand.
func (c *Converter) extendTurn() {
	if open := c.state.Turns.Open; open != nil {
		c.change(open).End = max(open.End, c.now)
	}
}

// modelSpoke is called for each item that the model produced.
func (c *Converter) modelSpoke() {
	t := &c.state.Turns
	c.state.Prompts.Heard, c.state.Reply = nil, nil
	if !c.isOwn() {
		return
	}
	c.extendTurn()
	t.Worked, c.state.Tokens.Answered = true, true
	if !t.Responding && c.summary.Untimed {
		c.addResponse(nil, "")
	} else if !t.Responding {
		t.Unbilled++
	}
	t.Responding = true
}

func (c *Converter) noteFailure(message string, info wire.Raw) {
	if open := c.state.Turns.Open; open != nil {
		turn := c.change(open).Turn
		turn.Error, turn.ErrorKind = cmp.Or(excerpt.Head(message, errorLimit), "the turn failed"), wire.Variant(info)
	}
}

func (c *Converter) endTurn(p *wire.Payload) {
	t, outcome := &c.state.Turns, adapter.OutcomeOK
	switch {
	case p.Type == "turn_aborted":
		outcome, t.Reviewing = adapter.OutcomeAborted, false
	case wire.IsSet(p.Error):
		var failure struct {
			Message string   `json:"message"`
			Info    wire.Raw `json:"codex_error_info"`
		}
		wire.Unmarshal(p.Error, &failure)
		c.noteFailure(cmp.Or(failure.Message, wire.String(p.Error)), failure.Info)
	}
	switch {
	case t.Open == nil:
	case t.Open.Turn.Error != "":
		outcome = adapter.OutcomeFailed
	case outcome == adapter.OutcomeOK && !t.Responding && !t.Reviewing && c.state.Reply == nil && t.Prompted:
		outcome = adapter.OutcomeUnknown // no answer came, and older releases do not say why
	}
	c.extendTurn()
	c.closeTurn(outcome)
}

// closeTurn ends the turn at hand, and the calls that it leaves unanswered.
func (c *Converter) closeTurn(outcome adapter.Outcome) {
	t := &c.state.Turns
	c.abandonCalls(outcome)
	if open := t.Open; open != nil {
		for ; !t.Billed && t.Unbilled > 0; t.Unbilled-- {
			c.add(adapter.Span{Type: adapter.TypeResponse, Start: open.End, Model: c.state.Model, Response: &adapter.Response{Tier: c.state.Settings.Tier}})
		}
		if open.Turn.Outcome != outcome {
			c.change(open).Turn.Outcome = outcome
		}
		if t.Worked && !t.Caused && c.state.Prompts.Goal == 0 && len(c.summary.Children) == 0 {
			c.summary.Unprompted++
		}
	}
	*t = turnState{Latest: t.Latest, Explicit: t.Explicit, Reviewing: t.Reviewing, ReviewBegun: t.ReviewBegun}
	c.applyNextSettings()
	c.state.Prompts.Heard, c.state.Reply = nil, nil
}

func (c *Converter) enterReview(instructions string) {
	c.addInjected(adapter.Prompt{Actor: adapter.ActorInjected, Form: adapter.FormReview}, instructions)
	c.state.Turns.Reviewing, c.state.Turns.ReviewBegun = true, false
}

func (c *Converter) exitReview() { c.state.Turns.Reviewing = false }
