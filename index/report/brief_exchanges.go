package report

import (
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
)

// The least room, in bytes, for the ask and for the reply of an exchange that is
// neither the first nor the last.
const (
	shortAsk   = 140
	shortReply = 140
)

// exchanges fills the rest of a brief: the last exchange, the first telling one,
// and then as many as fit from the end backwards. It also counts the asks.
func (w *briefWriter) exchanges() ([]Exchange, int) {
	asks := slices.DeleteFunc(typedTurns(w.view, w.session), func(t typedTurn) bool {
		return t.Dropped || w.session.RolledBack(t.file, t.Step, t.Offset)
	})
	room := max(w.room, briefBytes/3)
	if len(asks) == 0 { // a subagent's, or an automation's
		subject := string(w.session.Subject)
		if w.mask {
			subject = RedactStart(subject)
		}
		ask := w.take(subject, room/3)
		if reply := w.take(w.lastReply(nil), room-len(ask)); ask+reply != "" {
			return []Exchange{{1, ask, adapter.Optional(reply)}}, 0
		}
		return []Exchange{}, 0
	}

	exchange := func(i, askBytes, replyBytes int) Exchange {
		var next *index.Position
		if i+1 < len(asks) {
			next = asks[i+1].position()
		}
		ask := w.take(w.view.Text(asks[i].Text), askBytes)
		// What a short ask leaves goes to its reply.
		return Exchange{i + 1, ask, adapter.Optional(w.take(w.lastReply(next), replyBytes+max(0, askBytes-len(ask))/2))}
	}
	last := len(asks) - 1
	first := max(0, slices.IndexFunc(asks, func(t typedTurn) bool { return adapter.Telling(w.view.Text(t.Text)) != "" }))
	if last == 0 {
		return []Exchange{exchange(0, room*2/5, room*3/5)}, 1
	}
	exchanges := []Exchange{exchange(last, room/6, room/3)}
	if first != last {
		exchanges = append(exchanges, exchange(first, room/5, max(shortReply, room/4/last)))
	}
	for i := last - 1; i >= 0 && w.room >= shortAsk+shortReply; i-- {
		if share := w.room/(i+1)/2 - itemOverhead; i != first {
			exchanges = append(exchanges, exchange(i, max(shortAsk, share), max(shortReply, share)))
		}
	}
	slices.SortFunc(exchanges, func(a, b Exchange) int { return a.Number - b.Number })
	return exchanges, len(asks)
}

// lastReply returns the last reply before a position, unless a person spoke after it.
func (w *briefWriter) lastReply(before *index.Position) string {
	for span := range spansBefore(w.view, w.session, before) {
		switch {
		case span.RolledBack:
		case span.Type == adapter.TypeReply:
			return span.Text
		case adapter.IsHuman(span):
			return ""
		}
	}
	return ""
}
