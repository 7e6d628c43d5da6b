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

// How many bytes of each kind of text are stored.
const (
	humanLimit    = 1 << 20
	replyLimit    = 64 << 10
	briefLimit    = 16 << 10
	commandLimit  = 1 << 10
	injectedLimit = 120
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
	// What a compaction may repeat: texts already stored as inherited, and
	// texts that look like a person's and were not.
	Carried  []uint64 `json:"carried,omitempty"`
	Briefs   []uint64 `json:"briefs,omitempty"`
	Disowned []uint64 `json:"disowned,omitempty"`
	Goal     uint64   `json:"goal,omitempty"`
}

type heard struct {
	Span      *adapter.Span    `json:"span,omitempty"` // nil for injected text in a copy
	Match     uint64           `json:"match"`
	Forms     form             `json:"forms"`
	Certainty speech.Certainty `json:"certainty"`
	Doubted   string           `json:"doubted,omitempty"` // its text, while taken for injected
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
	if h.Match != match || h.Span == nil || !adapter.IsAsk(*h.Span) {
		c.submit(h, text, 0)
	}
	h.Match, h.Forms, s.HasEvents = match, h.Forms|as, true
	c.state.Turns.Prompted = c.state.Turns.Bounded
	for _, other := range s.Heard {
		if !other.hasEvent() && other.Certainty < speech.Submitted && other.Span != nil && adapter.IsAsk(*other.Span) {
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
	s, b := &c.state.Prompts, &c.state.Boundary
	text, actor := speech.Unwrap(raw)
	span := adapter.Span{Type: adapter.TypePrompt}
	if c.isOwn() {
		c.openTurnForPrompt()
		if c.summary.Child && actor == adapter.ActorHuman {
			actor = adapter.ActorAgent
		}
	} else {
		c.noteUndated()
		span.Inherited, span.TurnID, span.Start = adapter.FromPrefix, b.TurnID, cmp.Or(typed, idTime(b.TurnID))
		if actor == adapter.ActorHuman && (b.ByAgent || b.copiedActor(span.Start) == adapter.ActorAgent) {
			actor = adapter.ActorAgent
		}
		s.Carried = remember(s.Carried, textID(text), maxRemembered)
	}
	if actor == adapter.ActorAgent {
		s.Briefs = remember(s.Briefs, textID(text), maxRemembered)
	}
	if h.Doubted != "" {
		doubted := textID(h.Doubted)
		s.Disowned, h.Doubted = slices.DeleteFunc(s.Disowned, func(id uint64) bool { return id == doubted }), ""
	}
	span.Prompt, span.Text = &adapter.Prompt{Actor: actor}, c.storedText(text, actor)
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
	h.Doubted = span.Text
	s.Disowned = remember(s.Disowned, textID(span.Text), maxRemembered)
	span.Prompt, span.Text = &adapter.Prompt{Actor: adapter.ActorInjected}, excerpt.Ends(span.Text, injectedLimit)
	s.Asks = slices.DeleteFunc(s.Asks, func(a ask) bool { return a.Step == span.Step })
}

func (c *Converter) storedText(text string, actor adapter.Actor) string {
	switch {
	case actor == adapter.ActorHuman:
		return excerpt.Head(excerpt.WithoutImages(text), humanLimit)
	case actor == adapter.ActorInjected, c.summary.Source == "guardian": // which quotes its parent's transcript
		return excerpt.Ends(text, injectedLimit)
	}
	return excerpt.Ends(text, briefLimit)
}

// addInjected stores injected text, unless it is an ancestor's.
func (c *Converter) addInjected(prompt adapter.Prompt, text string) *adapter.Span {
	if !c.isOwn() {
		return nil
	}
	limit := injectedLimit
	if prompt.Form != "" && prompt.Form != adapter.FormSkill {
		limit = briefLimit
	}
	c.state.Turns.Caused = c.state.Turns.Caused || prompt.Form != ""
	return c.add(adapter.Span{Type: adapter.TypePrompt, Prompt: &prompt, Text: excerpt.Ends(text, limit)})
}

// readAgentMessage reads a message between agents. One from above is a brief;
// one from below is news.
func (c *Converter) readAgentMessage(p *wire.Payload) {
	body, final := speech.AgentMessage(wire.Join(wire.Parts(p.Content), ""))
	fromBelow := strings.HasPrefix(p.Author, c.agentPath()+"/")
	span := adapter.Span{Type: adapter.TypePrompt, Prompt: &adapter.Prompt{Actor: adapter.ActorAgent}, Text: excerpt.Ends(body, briefLimit)}
	c.state.Turns.Caused, c.state.Prompts.Heard = true, nil
	switch {
	case final || fromBelow:
		c.addInjected(adapter.Prompt{Actor: adapter.ActorInjected}, body)
	case c.isOwn():
		c.openTurnForPrompt()
		c.add(span)
	case body != "": // a brief can be all ciphertext
		span.Inherited, span.Start = adapter.FromPrefix, typedAt(p.Passthrough)
		c.add(span)
	}
	c.noteAsk(c.state.Steps)
}

func (c *Converter) readGoal(objective string) {
	if id := textID(objective); objective != "" && id != c.state.Prompts.Goal {
		c.state.Prompts.Goal = id
		c.addInjected(adapter.Prompt{Actor: adapter.ActorInjected, Form: adapter.FormGoal}, objective)
	}
}

func (c *Converter) readReply(p *wire.Payload) {
	if c.modelSpoke(); !c.isOwn() {
		return
	}
	if text := wire.Join(wire.Parts(p.Content), "\n"); text != "" {
		c.summary.Imported = c.summary.Imported || strings.HasPrefix(text, speech.ImportMarker)
		text = excerpt.Head(excerpt.WithoutImages(text), replyLimit)
		c.state.Reply = c.add(adapter.Span{Type: adapter.TypeReply, Text: text, Phase: p.Phase})
	}
}

// typedAt returns when a message was first written, which copies keep.
func typedAt(p wire.Passthrough) adapter.Instant {
	return cmp.Or(plausible(int64(p.CreateTime*1000)), idTime(p.TurnID))
}
