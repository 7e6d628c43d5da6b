package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex/internal/excerpt"
	"github.com/codexd/codexd/adapter/codex/internal/speech"
	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

const (
	maxHeard      = 8
	maxRemembered = 1024
)

// A prompt is written in up to three forms, one beside the other.
type form uint8

const (
	responseItem form = 1 << iota
	legacyEvent
	paginatedEvent
)

type promptState struct {
	// Heard holds the user-role text since the model last spoke, whose other
	// forms may yet come.
	Heard     []*heard `json:"heard,omitempty"`
	HasEvents bool     `json:"has_events,omitempty"` // this file's writer records prompt events
	// Asks are the prompts still in the conversation, for a rollback to count.
	Asks []ask `json:"asks,omitempty"`
	// The texts that a compaction may repeat. Carried are those already stored as
	// inherited, as version 1 of the converter unwrapped them. Reworded are the
	// same as they are unwrapped now, where that differs.
	Carried  []uint64 `json:"carried,omitempty"`
	Reworded []uint64 `json:"reworded,omitempty"`
	Briefs   []uint64 `json:"briefs,omitempty"`   // from another agent
	Disowned []uint64 `json:"disowned,omitempty"` // they look like a person's, and had no prompt event
	Goal     uint64   `json:"goal,omitempty"`
}

type heard struct {
	Span      *adapter.Span    `json:"span,omitempty"` // nil for injected text in a copy
	Match     uint64           `json:"match"`
	Forms     form             `json:"forms"`
	Certainty speech.Certainty `json:"certainty"`
	Doubted   string           `json:"doubted,omitempty"` // its text, while taken for injected
	// Version1 stands for its text as version 1 of the converter unwrapped it,
	// while that version took it for submitted. Later span ids depend on it.
	Version1 uint64 `json:"version1,omitempty"`
}

func (h *heard) hasEvent() bool { return h.Forms&^responseItem != 0 }

// readUserMessage stores a user-role message at once, by its own looks. A
// prompt event beside it, or the lack of one, can change the verdict.
func (c *Converter) readUserMessage(p *wire.Payload) {
	s := &c.state.Prompts
	text, certainty := speech.Judge(wire.Parts(p.Content), p.Passthrough.Labels)
	match := textID(strings.TrimSpace(text))
	if twin := s.twin(match, responseItem); twin != nil {
		twin.Forms |= responseItem
		return
	}
	h := &heard{Match: match, Forms: responseItem, Certainty: certainty}
	s.Heard = remember(s.Heard, h, maxHeard)
	switch {
	case certainty == speech.Injected:
		c.summary.Cwd = cmp.Or(c.summary.Cwd, strings.Clone(speech.Folder(text)))
		c.summary.Imported = c.summary.Imported || strings.Contains(text, speech.ImportMarker)
		c.state.Turns.Asked = c.state.Turns.Asked || speech.ContinuesGoal(text)
		h.Span = c.addInjected(speech.Describe(text))
	case certainty == speech.Tagged && s.HasEvents, certainty < speech.Submitted && c.state.Turns.Prompted:
		h.Span, h.Doubted = c.addInjected(adapter.Prompt{Actor: adapter.ActorInjected}, text), text
		s.Disowned = remember(s.Disowned, textID(text), maxRemembered)
	default:
		if !c.state.Turns.Explicit {
			c.state.Turns.Reviewing = false // a review that crashed has no end
		}
		c.submit(h, text, typedAt(p.Passthrough))
	}
}

// readPromptEvent reads the record that Codex writes for submitted input only.
func (c *Converter) readPromptEvent(text string, as form) {
	if c.state.Turns.Reviewing {
		return // the reviewer's prompt, echoed
	}
	s := &c.state.Prompts
	match := textID(strings.TrimSpace(text))
	h := s.twin(match, as)
	if last := len(s.Heard) - 1; h == nil && last >= 0 && !s.Heard[last].hasEvent() &&
		s.Heard[last].Certainty >= speech.Unlabelled {
		h = s.Heard[last] // the same prompt, dressed up for the model
	}
	if h == nil {
		h = &heard{}
		s.Heard = remember(s.Heard, h, maxHeard)
	}
	if h.Match != match || h.Version1 == 0 {
		c.submit(h, text, 0)
	}
	h.Match, h.Forms, s.HasEvents = match, h.Forms|as, true
	c.state.Turns.Prompted = c.state.Turns.Bounded
	for _, other := range s.Heard {
		if !other.hasEvent() && other.Certainty < speech.Submitted && other.Version1 != 0 {
			c.disown(other)
		}
	}
}

func (s *promptState) twin(match uint64, lacking form) *heard {
	for _, h := range s.Heard {
		if h.Match == match && h.Forms&lacking == 0 {
			return h
		}
	}
	return nil
}

// vouchForPrompt is called at a damaged line, which may have been the event
// that would have cleared the message before it.
func (c *Converter) vouchForPrompt() {
	heard := c.state.Prompts.Heard
	if last := len(heard) - 1; last >= 0 && heard[last].Doubted != "" && heard[last].Certainty == speech.Unlabelled {
		c.submit(heard[last], heard[last].Doubted, 0)
	}
}

// submit records h as submitted input, in a new span or the one it has.
func (c *Converter) submit(h *heard, raw string, typed adapter.Instant) {
	s, input := &c.state.Prompts, c.readInput(raw, c.state.Turns.Imported)
	text1, actor1 := speech.UnwrapVersion1(raw)
	if h.Version1 = 0; actor1 != adapter.ActorInjected {
		h.Version1 = textID(text1)
	}
	if c.isOwn() {
		c.openTurnForPrompt()
	} else {
		c.noteUndated()
		s.Carried = remember(s.Carried, textID(text1), maxRemembered)
		if input.Text != text1 {
			s.Reworded = remember(s.Reworded, textID(input.Text), maxRemembered)
		}
	}
	span := c.promptSpan(input, typed)
	if span.Prompt.Actor == adapter.ActorAgent {
		s.Briefs = remember(s.Briefs, textID(input.Text), maxRemembered)
	}
	if c.isOwn() && adapter.IsAsk(span) {
		c.setOpenQuestion("")
	}
	if h.Doubted != "" {
		doubted := textID(h.Doubted)
		s.Disowned, h.Doubted = slices.DeleteFunc(s.Disowned, func(id uint64) bool { return id == doubted }), ""
	}
	if h.Span == nil {
		h.Span = c.add(span)
	} else {
		c.change(h.Span)
		h.Span.Prompt, h.Span.Text = span.Prompt, span.Text
	}
	c.noteAsk(h.Span.Step)
}

// disown takes back a message that had no event where its neighbour had one.
func (c *Converter) disown(h *heard) {
	s, span := &c.state.Prompts, c.change(h.Span)
	s.Disowned = remember(s.Disowned, h.Version1, maxRemembered)
	h.Doubted, h.Version1 = span.Text, 0
	span.Prompt, span.Text = &adapter.Prompt{Actor: adapter.ActorInjected}, excerpt.Ends(span.Text, injectedLimit)
	s.Asks = slices.DeleteFunc(s.Asks, func(a ask) bool { return a.Step == span.Step })
}
