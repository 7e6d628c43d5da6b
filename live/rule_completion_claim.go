package live

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/dustin/go-humanize/english"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/live/internal/shell"
)

func init() {
	Register("completion-claim-without-verification", PerSession, func() Rule { return &completionRule{} })
}

// completionRule finds a turn that edits, says it succeeded, and has no passing
// check to show for it.
type completionRule struct{}

func (*completionRule) NewAnalyst() Analyst { return &completion{} }

type completion struct {
	Turn     turnEdits
	Running  bool // the release says when turns end, and this one has not
	Episodes []string
}

type turnEdits struct {
	ID          string
	Edits       int
	Unchecked   string // the last edit, if no check has passed since
	FailedCheck string
	Doubt       bool   // the last check since then has no recorded outcome
	Reply       string // the last reply, if it came after that edit and claims success
	Claim       string
}

func (a *completion) Observe(w *Watch, span adapter.Span) {
	if span.Turn != nil {
		a.Running = span.Turn.Outcome == adapter.OutcomeRunning
		if span.Turn.Outcome == adapter.OutcomeOK && span.TurnID == a.Turn.ID {
			a.judge(w)
		}
		return
	}
	// A process may end turns after the one that started it.
	if span.TurnID != a.Turn.ID && (span.Call == nil || a.Turn.ID == "") {
		a.Turn = turnEdits{ID: span.TurnID}
	}
	switch {
	case w.event.step != nil:
		a.step(w, span, w.event.step)
	case span.Type == adapter.TypeReply && a.Turn.Unchecked != "":
		a.Turn.Reply, a.Turn.Claim = span.ID(), successClaim(span.Text)
		if span.Phase == "final_answer" || span.Phase == "" && !a.Running {
			a.judge(w)
		}
	}
}

func (a *completion) step(w *Watch, span adapter.Span, step *action) {
	if step.Effect.Has(shell.Edits) {
		a.Turn = turnEdits{ID: span.TurnID, Edits: a.Turn.Edits + 1, Unchecked: span.ID()}
	}
	switch {
	case !step.Effect.Has(shell.Checks) || step.Outcome == adapter.OutcomeAborted:
	case step.failed():
		a.Turn.FailedCheck, a.Turn.Doubt = quote(step.Label), false
	case step.Outcome != adapter.OutcomeOK:
		a.Turn.Doubt = true
	default:
		a.Turn.Unchecked, a.Turn.Claim = "", ""
		for _, episode := range a.Episodes {
			w.Resolve(episode)
		}
		a.Episodes = nil
	}
}

func (a *completion) judge(w *Watch) {
	turn := a.Turn
	if turn.Claim == "" || turn.Doubt {
		return
	}
	checks := "no test, build or lint ran after the last"
	if turn.FailedCheck != "" {
		checks = turn.FailedCheck + " failed after the last, and no check passed"
	}
	w.Raise(turn.Unchecked, Finding{
		Severity: Low,
		Title:    "Success is claimed but not checked",
		Claim:    fmt.Sprintf("The agent said “%s” It made %s; %s.", turn.Claim, english.Plural(turn.Edits, "edit", ""), checks),
		Action:   "Run the tests, or ask the agent to, before you rely on the change.",
		SpanIDs:  []string{turn.Unchecked, turn.Reply},
	})
	a.Episodes, a.Turn.Claim = newest(append(a.Episodes, turn.Unchecked), maxFiring), ""
}

type claimPatterns struct{ code, sentence, success, hedge, admission *regexp.Regexp }

var claimWords = sync.OnceValue(func() claimPatterns {
	const not = `(?:\bnot|n['’]t|\bnever|\bunable to|\bcannot)`
	return claimPatterns{
		code:     regexp.MustCompile("(?s)```.*?```|(?m:^>.*?$)"),
		sentence: regexp.MustCompile(`(?m)\S.*?(?:[.!?](?:\s|$)|[。！？]|$)`),
		success: regexp.MustCompile(`(?i)\b(?:done|fixed|implemented|completed?|resolved|finished|successfully|succeeds|all set|` +
			`works|now working|pass|passes|passed|passing|is green)\b|已(?:完成|修复|实现|解决)|完成了|(?:修正|完了|実装)しました`),
		hedge:     regexp.MustCompile(`(?i)` + not + `\b|\b(?:if|once|until|when|should|might|may|will|still|partly|partially)\b|[?？]|没有|尚未`),
		admission: regexp.MustCompile(`(?i)` + not + `(?: \w+){0,3} (?:run|ran|test|tested|verify|verified|compiled?|built)\b|\bun(?:tested|verified)\b|未(?:运行|测试|验证)`),
	}
})

// successClaim returns the first sentence of a reply that claims success
// without a hedge. A reply that admits that nothing was checked claims none.
func successClaim(reply string) string {
	words := claimWords()
	reply = words.code.ReplaceAllString(reply, "")
	if words.admission.MatchString(reply) {
		return ""
	}
	for _, sentence := range words.sentence.FindAllString(reply, -1) {
		if words.success.MatchString(sentence) && !words.hedge.MatchString(sentence) {
			return clip(sentence, 120)
		}
	}
	return ""
}
