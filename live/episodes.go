package live

import (
	"cmp"
	"slices"
	"time"
)

// sameTime is how close together two rules fire when they see the same calls.
const sameTime = 2 * time.Minute

// callRules can each see the same run of calls. The most telling comes first.
var callRules = []string{ruleBlocked, ruleSameFailure, ruleErrorRate, ruleStuckLoop, ruleRecheck}

// sameEpisode reports whether two alerts tell of the same trouble: the same
// calls as seen by two rules, or one outage that failed several agents' turns.
func sameEpisode(a, b Alert) bool {
	together := instant(a.FiredAt).Time().Sub(instant(b.FiredAt).Time()).Abs() <= sameTime && !endedBefore(a, b) && !endedBefore(b, a)
	if a.Rule == ruleTurnFailed && b.Rule == ruleTurnFailed {
		return together && a.SessionID != b.SessionID && a.root() == b.root()
	}
	return a.SessionID == b.SessionID && a.Rule != b.Rule && slices.Contains(callRules, a.Rule) && slices.Contains(callRules, b.Rule) &&
		(together || slices.ContainsFunc(a.SpanIDs, func(id string) bool { return slices.Contains(b.SpanIDs, id) }))
}

func endedBefore(a, b Alert) bool {
	return a.State == Resolved && instant(a.ResolvedAt) < instant(b.FiredAt)
}

// Episodes groups alerts, which are oldest first, by the trouble that they tell
// of. The first of each group stands for it: the most severe, and then the most
// telling. A report shows that one alone.
func Episodes(alerts []Alert) [][]Alert {
	const lookBack = 16 // alerts about one episode come close together
	var groups [][]Alert
	for _, a := range alerts {
		recent := newest(groups, lookBack)
		i := slices.IndexFunc(recent, func(group []Alert) bool {
			return slices.ContainsFunc(newest(group, lookBack), func(b Alert) bool { return sameEpisode(a, b) })
		})
		if i >= 0 {
			recent[i] = append(recent[i], a)
		} else {
			groups = append(groups, []Alert{a})
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b Alert) int {
			return cmp.Or(b.Severity.rank()-a.Severity.rank(), slices.Index(callRules, a.Rule)-slices.Index(callRules, b.Rule))
		})
	}
	return groups
}
