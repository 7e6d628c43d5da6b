package live

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
)

// ruleTimeout is how long one rule may take over one page of the feed.
const ruleTimeout = 2 * time.Second

// A job is the work of one watch on one page.
type job struct {
	memory memory
	events []event
}

// An outcome is the new memory of each watch that a rule ran, by owner.
type outcome struct {
	memories map[string]*memory
	err      error
}

// runRules feeds events to every rule, and then brings their clocks to now
// unless that is zero. Each rule works on a copy in a goroutine of its own, so
// one that panics or hangs costs only its own findings.
func (e *Engine) runRules(events []event, now adapter.Instant, writer writerFunc) {
	for _, rule := range e.rules.active {
		if e.stillBusy(rule.name) {
			continue
		}
		jobs := e.state.jobs(rule, events, now)
		if len(jobs) == 0 {
			continue
		}
		done := make(chan outcome, 1)
		go func() { done <- runJobs(rule, jobs, now, writer) }()
		select {
		case o := <-done:
			for owner, m := range o.memories {
				e.state.watches.set(watchKey(rule.name, owner), m)
			}
			if o.err != nil {
				e.report("rule "+rule.name, o.err)
			}
		case <-time.After(ruleTimeout):
			e.busy[rule.name] = done
			e.report("rule "+rule.name, fmt.Errorf("it took more than %v, and misses spans until it returns", ruleTimeout))
		}
	}
}

func (e *Engine) stillBusy(rule string) bool {
	select {
	case <-e.busy[rule]:
		delete(e.busy, rule)
	default:
	}
	return e.busy[rule] != nil
}

// jobs returns, by owner, the rule's watches that have events or are due.
func (s *state) jobs(rule activeRule, events []event, now adapter.Instant) map[string]*job {
	jobs := map[string]*job{}
	add := func(owner string) *job {
		if jobs[owner] == nil {
			jobs[owner] = &job{}
			if m := s.watches.rows[watchKey(rule.name, owner)]; m != nil {
				jobs[owner].memory = m.clone()
			}
		}
		return jobs[owner]
	}
	for _, e := range events {
		j := add(rule.owner(e.session))
		j.events = append(j.events, e)
	}
	for key, m := range s.watches.rows {
		if name, owner := splitWatchKey(key); name == rule.name && now != 0 && (m.Polls || m.Due != 0 && m.Due <= now) {
			add(owner)
		}
	}
	return jobs
}

func runJobs(rule activeRule, jobs map[string]*job, now adapter.Instant, writer writerFunc) outcome {
	o := outcome{memories: map[string]*memory{}}
	for owner, j := range jobs {
		m, err := j.run(rule, owner, now, writer)
		if err != nil {
			// It starts afresh, rather than fail on the same state for ever.
			m, o.err = j.memory, err
			m.reset(m.Last)
		}
		o.memories[owner] = &m
	}
	return o
}

func (j *job) run(rule activeRule, owner string, now adapter.Instant, writer writerFunc) (m memory, err error) {
	defer func() {
		// Any other panic's value could hold session text.
		switch p := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("it panicked at %s: %w", panicSite(), p)
		default:
			err = fmt.Errorf("it panicked at %s", panicSite())
		}
	}()
	w := resumeWatch(rule, owner, j.memory.clone())
	for _, e := range j.events {
		w.observe(e)
	}
	if now != 0 {
		w.advance(now, writer)
	}
	return w.suspend()
}

// panicSite returns the file and line that panicked, for a deferred function.
func panicSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
