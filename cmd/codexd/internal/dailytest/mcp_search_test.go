//go:build unix

package dailytest

import (
	"strings"
	"testing"
)

func TestAnAgentCannotTakeANearMatchForAHit(t *testing.T) {
	u := newUser(t)
	u.session(u.header("/src"), "feed the okapi", "feed the cat")
	a := u.agent()

	both := a.call("search", `{"query":"feed okapi"}`)
	if len(both.Hits) != 1 || both.Hits[0].Text != "feed the okapi" {
		t.Errorf("the hits of %s", both.text)
	}
	u.holds(both.text, `"near_matches":[`, `"missing":["okapi"]`)

	u.holds(a.call("search", `{"query":"okapi stable"}`).text, `"hits":[]`, `"missing":["stable"]`, "nothing has every word")
	if strict := a.call("search", `{"query":"okapi stable","match":"all"}`); strings.Contains(strict.text, "near_matches") {
		t.Errorf("with all words: %s", strict.text)
	}
	u.holds(a.call("search", `{"query":"okapi","since":"2021-07","until":"2021-07"}`).text, "nothing found from 2021-07-01 to 2021-07-31; try")
}
