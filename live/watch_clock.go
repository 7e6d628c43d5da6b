package live

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/codexd/codexd/adapter"
)

// resumeWatch returns a watch that carries on from m.
func resumeWatch(rule activeRule, owner string, m memory) *Watch {
	w := &Watch{rule: rule, owner: owner, memory: m}
	// State that no longer fits, as after a change to the rule, is given up.
	if a := rule.NewAnalyst(); m.State != nil && json.Unmarshal(m.State, a) == nil {
		w.analyst = a
	}
	return w
}

// suspend returns what the watch must remember.
func (w *Watch) suspend() (memory, error) {
	for i := range w.memory.Episodes {
		w.memory.Episodes[i].mask()
	}
	if w.analyst == nil {
		return w.memory, nil
	}
	state, err := json.Marshal(w.analyst)
	if err == nil && len(state) > maxStateBytes {
		err = fmt.Errorf("its state is %d bytes, and the limit is %d", len(state), maxStateBytes)
	}
	w.memory.State = state
	return w.memory, err
}

// observe brings the clock to the event, and hands it to the analyst.
func (w *Watch) observe(e event) {
	w.wake(min(e.at-1, w.rule.forgetAfter.after(w.memory.Last)))
	if w.memory.expire(e.at, w.rule.forgetAfter) || w.analyst == nil {
		w.analyst = w.rule.NewAnalyst()
	}
	w.event, w.now = e, cmp.Or(e.at, w.now)
	w.memory.addMember(e.origin, w.now)
	if e.wait == nil {
		w.analyst.Observe(w, e.span)
	} else if observer, is := w.analyst.(waitObserver); is {
		observer.observeWait(w, e.span, *e.wait)
	}
	if turn := e.span.Turn; turn != nil && hasEnded(turn) {
		w.memory.turnEnded(e.span.Session)
	}
	w.tick()
}

// advance brings the clock to the present, when nothing more has been written.
// If the session has gone quiet by then, the ticks in between are skipped, since
// their alerts would resolve at once. A rule that remembers for longer than the
// quiet period still gets them.
func (w *Watch) advance(now adapter.Instant, writer writerFunc) {
	end := w.rule.forgetAfter.after(w.memory.Last)
	if now < end || w.rule.forgetAfter > w.rule.quietAfter {
		w.wake(min(now, end))
	}
	if w.memory.expire(now, w.rule.forgetAfter) {
		w.analyst = nil
	} else if checker, is := w.analyst.(writerChecker); is && w.memory.Last != 0 {
		w.event, w.now, w.waking = event{}, max(w.now, now), true
		w.memory.Polls, w.waking = checker.checkWriters(w, writer), false
	}
}

// wake runs every tick that is due by a time.
func (w *Watch) wake(until adapter.Instant) {
	w.event, w.waking = event{}, true
	for w.memory.Due != 0 && w.memory.Due <= until {
		w.now = w.memory.Due
		w.tick()
	}
	w.waking = false
}

func (w *Watch) tick() {
	w.memory.Due = 0
	if ticker, ok := w.analyst.(Ticker); ok && w.now != 0 {
		if next := adapter.InstantOf(ticker.Tick(w)); next > w.now {
			w.memory.Due = next
		}
	}
}
