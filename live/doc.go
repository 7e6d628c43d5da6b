// Package live watches sessions as they run and says when one goes wrong.
//
// A [Rule] makes an [Analyst] for each session, which is fed that session's own
// spans and raises and resolves alerts through a [Watch]. Each built-in rule is
// one rule_*.go file; [Register] adds another.
//
// Analysts run on the session's clock, not the machine's, so the same spans
// give the same alerts, with the same ids, whether [Analyze] replays them or an
// [Engine] follows them. The engine adds what only matters live: it decides
// which alerts are news, stores them together with its place in the feed, and
// delivers them. Whether Codex still runs is not in any span, so what depends on
// it is known only of the present.
//
// Package activity says what each agent is doing now.
package live
