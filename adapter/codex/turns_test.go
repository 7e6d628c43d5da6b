package codex

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/codexd/codexd/adapter"
)

func turnsOf(spans []adapter.Span) (turns []*adapter.Turn) {
	for _, span := range spans {
		if span.Turn != nil {
			turns = append(turns, span.Turn)
		}
	}
	return turns
}

func byRelease(version string) string { return `,"cli_version":` + q(version) }

func (f *tape) limits(id, primary string) *tape {
	return f.event("token_count", fmt.Sprintf(`,"info":null,"rate_limits":{"limit_id":%q,"primary":%s,"secondary":null}`, id, primary))
}

func used(percent int) string {
	return fmt.Sprintf(`{"used_percent":%d,"window_minutes":300}`, percent)
}

func TestTurnsThatEndWithNoReply(t *testing.T) {
	begin := func(version string) *tape { return legacy(v7(0, 1), byRelease(version)).start(v7(1, 2)) }
	const old, quota = "0.144.0-alpha.3", "failed " + adapter.ErrorKindQuota
	for name, c := range map[string]struct {
		file *tape
		want string
	}{
		"at once":             {begin(old).ask("go"), "failed"},
		"after some work":     {begin(old).ask("go").run("ls", 0, ""), "failed"},
		"while reasoning":     {begin(old).ask("go").line("response_item", `{"type":"reasoning"}`), "failed"},
		"after compacting":    {begin(old).ask("go").reply("Summary.").compact("Summary.", 1), "failed"},
		"on a goal":           {begin(old).user(`<codex_internal_context source="goal">x</codex_internal_context>`), "failed"},
		"out of quota":        {begin(old).ask("go").limits("codex", used(99)).limits("premium", "null"), quota},
		"with quota again":    {begin(old).limits("premium", "null").ask("go").limits("codex", used(1)), "failed"},
		"a plan":              {begin(old).ask("go").reply("<proposed_plan>\nx\n</proposed_plan>"), "ok"},
		"an empty reply":      {begin(old).ask("go").reply(""), "ok"},
		"a compaction":        {begin(old).line("response_item", `{"type":"reasoning"}`).compact("", 1), "ok"},
		"a review":            {begin(old).event("entered_review_mode", "").event("user_message", `,"message":"x"`).event("exited_review_mode", ""), "ok"},
		"a ! command":         {begin(old).user("<user_shell_command>ls</user_shell_command>"), "ok"},
		"a newer release":     {begin("0.145.0").ask("go"), "unknown"},
		"resumed by a newer":  {begin(old).event("thread_settings_applied", `,"thread_id":`+q(v7(0, 1))).ask("go"), "unknown"},
		"an unknown release":  {begin("").ask("go"), "unknown"},
		"an error of its own": {begin(old).ask("go").limits("premium", "null").event("error", `,"message":"x","codex_error_info":"other"`), "failed other"},
	} {
		turn := turnsOf(c.file.event("task_complete", `,"last_agent_message":null`).read(t).Own())[0]
		equal(t, name, strings.TrimSpace(string(turn.Outcome)+" "+turn.ErrorKind), c.want)
	}
}

func TestSettingsBelongToTheirTurn(t *testing.T) {
	context := func(f *tape, model, policy string) *tape {
		return f.line("turn_context", fmt.Sprintf(`{"model":%q,"cwd":"/work/%[1]s","approval_policy":%s,"approvals_reviewer":"user","sandbox_policy":{"type":"read-only"}}`, model, policy))
	}
	choose := func(f *tape, model, tier string) *tape {
		return f.event("thread_settings_applied", fmt.Sprintf(`,"thread_settings":{"model":%q,"service_tier":%s}`, model, tier))
	}
	f := legacy(v7(0, 1), "")
	choose(context(f.start(v7(1, 2)), "a", `"never"`), "a", `"priority"`).ask("one").count(usage(10, 1), usage(10, 1))
	choose(f, "b", "null").count(usage(30, 2), usage(20, 1)).reply("<proposed_plan>\nDo it.\n</proposed_plan>").complete()
	context(f.start(v7(2, 3)), "b", `{"granular":{}}`).ask("Implement the plan.").count(usage(60, 3), usage(30, 1)).complete()
	var got []string
	for _, s := range f.read(t).Own() {
		switch {
		case s.Turn != nil:
			got = append(got, fmt.Sprint([]string{s.Turn.ApprovalPolicy, s.Turn.Reviewer, s.Turn.Sandbox, s.Turn.Cwd, s.Turn.Plan}))
		case s.Response != nil:
			got = append(got, s.Model+" "+s.Response.Tier)
		case s.Prompt != nil:
			got = append(got, string(s.Prompt.Actor))
		}
	}
	equal(t, "spans", got, []string{
		"[never user read-only /work/a Do it.]", "human", "a priority", "a priority", "[granular user read-only /work/b ]", "injected", "b ",
	})

	unmarked := legacy(v7(0, 1), "")
	context(context(unmarked.ask("one"), "a", `"never"`).reply("Done."), "b", `"on-request"`).ask("two")
	turns := turnsOf(unmarked.read(t).Own())
	equal(t, "with no start records", []any{turns[0].ApprovalPolicy, turns[1].ApprovalPolicy, turns[1].Unmarked}, []any{"never", "on-request", true})
}

func TestAReviewersTokensAreNotItsParents(t *testing.T) {
	review := func(version string) *tape {
		return legacy(v7(0, 1), byRelease(version)).ask("go").reply("Done.").count(usage(1000, 0), usage(1000, 0)).
			event("entered_review_mode", "").count(usage(50, 0), usage(50, 0))
	}
	s := review("0.77.0").event("exited_review_mode", "").read(t).Session
	equal(t, "own and total tokens", []int64{*s.OwnTokens, *s.TotalTokens}, []int64{1000, 1000})
	s = review("0.77.0").ask("the review crashed").count(usage(1200, 0), usage(200, 0)).read(t).Session
	equal(t, "after a crash", *s.OwnTokens, 1200)
	equal(t, "where the review has no file", *review("0.50.0").read(t).Session.OwnTokens, 1050)
}

// twoCounters writes a counter that stands still while another moves 3 times
// as often as snapshots are remembered, and then moves on itself.
func twoCounters(f *tape) (spent int64) {
	f.count(usage(5000, 0), usage(5000, 0))
	total := 0
	for step := 1; step <= 3*maxSnapshots; step++ {
		total += step
		if f.count(usage(total, 1), usage(step, 0)); step%(maxSnapshots+10) == 0 {
			f.count(usage(5000, 0), usage(5000, 0))
		}
	}
	f.count(usage(5700, 0), usage(700, 0))
	return int64(total) + 5700
}

func TestAnIdleCounterAddsNothingWhenItReturns(t *testing.T) {
	f := legacy(v7(0, 1), "").start(v7(1, 2)).ask("go")
	want := twoCounters(f)
	equal(t, "own tokens", *f.read(t).Session.OwnTokens, want)
}

func TestResponsesCarryTheLimitsThatChanged(t *testing.T) {
	f := legacy(v7(0, 1), "").start(v7(1, 2)).ask("go")
	for i, percent := range []int{10, 10, 12} {
		f.limits("codex", used(percent)).count(usage(100*(i+1), i), usage(100, i))
	}
	var got []string
	for _, span := range f.read(t).Own() {
		if span.Response != nil && span.Response.Limits != nil {
			got = append(got, fmt.Sprint(span.Step, ": ", (*span.Response.Limits)[0].UsedPercent))
		}
	}
	equal(t, "readings by step", got, []string{"3: 10", "5: 12"})
}

func TestALineFromTheFutureTakesTheTimeOfTheOneBefore(t *testing.T) {
	nextYear := int(time.Until(epoch).Abs().Seconds()) + 365*24*3600
	f := legacy(v7(0, 1), "").clock(5).start(v7(5, 2)).ask("go").limits("codex", used(10)).clock(nextYear).limits("codex", used(90)).reply("Done.")
	last := convert(t, f.bytes()).part
	equal(t, "as the last line", []any{last.Tally.End, last.RateLimits[0].UsedPercent}, []any{at(5), 10.0})
	later := convert(t, f.clock(9).limits("codex", used(20)).bytes()).part
	equal(t, "followed by another", []any{later.Tally.End, later.RateLimits[0].UsedPercent}, []any{at(9), 20.0})
}

func TestTheTerminalUnderTheSharedServerIsTheTerminal(t *testing.T) {
	for originator, want := range map[string]adapter.Optional{"codex-tui": "cli", "codex_vscode": "vscode"} {
		equal(t, originator, legacy(v7(0, 1), `,"source":"vscode","originator":`+q(originator)).turn("go").read(t).Session.Source, want)
	}
}
