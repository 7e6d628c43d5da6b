package live

import "slices"

// laterAdvice replaces a rule's action once the turn has ended or the alert has
// resolved, when advice such as "interrupt the turn" no longer fits.
var laterAdvice = map[string]string{
	ruleErrorRate:   "If the cause is still there, mend it or note it in AGENTS.md, so that the next session does not meet it.",
	ruleSameFailure: "If the cause is still there, mend it or note another way in AGENTS.md.",
	ruleStuckLoop:   "If this recurs, say in the prompt what to do when the answer does not change.",
	ruleRecheck:     "If this recurs, find out whether the check is flaky.",
	ruleTokenBurn:   "A task of this size costs less when it is split, or begun in a new session.",
	ruleStalled:     "If this recurs, look at the last call before the silence.",
	ruleWaiting:     "If this recurs, answer the question in the prompt, or allow the command in Codex's rules.",
	ruleTurnFailed:  "If the work was left unfinished, resume the session and send the prompt again.",
	ruleRateLimit:   "`codexd quota` shows what is left now, and which sessions use the most.",
	ruleBlocked:     "Before a task like this, log in or connect first.",
}

// turnEnded updates the advice of the alerts that go on firing after their
// turn, though they tell a person to step into it.
func (m *memory) turnEnded(session string) {
	for i := range m.Episodes {
		if e := &m.Episodes[i]; e.Alert.SessionID == session && slices.Contains(turnRules, e.Alert.Rule) {
			e.outdateAdvice()
		}
	}
}

var turnRules = []string{ruleErrorRate, ruleSameFailure, ruleStuckLoop, ruleRecheck}

// outdateAdvice gives an episode the advice that suits it afterwards.
func (e *episode) outdateAdvice() {
	if advice, has := laterAdvice[e.Alert.Rule]; has && advice != e.Alert.Action {
		e.Alert.Action, e.changed = advice, true
	}
}
