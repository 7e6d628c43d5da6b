package live

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
)

// Bounds on what one watch holds.
const (
	maxStateBytes = 64 << 10
	maxFiring     = 32
	maxMembers    = 256
	maxSpanIDs    = 20
)

// A Watch is an analyst's view of its session, and where it reports. It is
// valid only during the call that it is passed to.
type Watch struct {
	rule    activeRule
	owner   string
	memory  memory
	analyst Analyst // nil until something happens
	event   event
	now     adapter.Instant
	waking  bool // the clock, not a span, prompted this call
}

// Session returns the session of the span being observed. Only what names and
// places it is dependable: its counts may include spans yet to be observed.
func (w *Watch) Session() adapter.Session {
	if w.event.origin == nil {
		return adapter.Session{}
	}
	return *w.event.session
}

// Now returns the session's clock: when the span being observed ended, or the
// time that a [Ticker] asked for. It is zero if the file records no times.
func (w *Watch) Now() time.Time { return w.now.Time() }

// Raise fires the alert for an episode, or brings it up to date. The analyst
// names each episode, as by the ID of the span that began it; the alert's id
// follows from that name. Severity never falls, and an episode that has been
// resolved stays so.
func (w *Watch) Raise(name string, f Finding) {
	if err := f.Severity.validate(); err != nil {
		panic(err)
	}
	e := w.find(name)
	if e == nil {
		if w.memory.firing() >= maxFiring {
			return
		}
		w.memory.Episodes = append(w.memory.Episodes, w.begin(name, cmp.Or(f.SessionID, w.event.span.Session)))
		e = &w.memory.Episodes[len(w.memory.Episodes)-1]
	}
	if e.Alert.State == Resolved {
		return
	}
	e.RaisedAt = w.now
	if a := &e.Alert; f.Severity.AtLeast(a.Severity) {
		a.Severity, a.Title, a.Claim, a.Action = f.Severity, f.Title, f.Claim, f.Action
		a.SpanIDs = append([]string{}, newest(f.SpanIDs, maxSpanIDs)...)
		e.changed, e.unmasked = true, true
	}
}

// Resolve ends an episode. It does nothing if that episode is not firing.
func (w *Watch) Resolve(name string) {
	if e := w.find(name); e != nil {
		e.resolve(w.now)
	}
}

func (w *Watch) alertID(name string) string {
	sum := sha256.Sum256([]byte(w.rule.name + "\x00" + w.owner + "\x00" + name))
	return hex.EncodeToString(sum[:8])
}

func (w *Watch) find(name string) *episode {
	if len(w.memory.Episodes) == 0 {
		return nil
	}
	id := w.alertID(name)
	if i := slices.IndexFunc(w.memory.Episodes, func(e episode) bool { return e.Alert.ID == id }); i >= 0 {
		return &w.memory.Episodes[i]
	}
	return nil
}

func (w *Watch) begin(name, session string) episode {
	session = cmp.Or(session, w.memory.byRecency()[len(w.memory.Members)-1])
	m := w.memory.Members[session]
	return episode{Timed: w.waking, Alert: Alert{
		ID: w.alertID(name), Rule: w.rule.name, State: Firing, FiredAt: w.now.OrNil(),
		SessionID: session, RootID: m.Root, Agent: m.Agent, Home: m.Home, Cwd: m.Cwd, Subject: m.Subject,
	}}
}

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
	w.memory.admit(e.origin, w.now)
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
// If the session has gone quiet by then, it may as well have crashed, so what a
// Ticker would have said in between is left unsaid. A rule that remembers for
// longer is about such silences, and has its say.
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

// newest returns the last n of items.
func newest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
