package query

import (
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, 3, 11, 15, 0, 0, 0, time.FixedZone("", -5*3600)) // a Wednesday

func TestTopics(t *testing.T) {
	for text, want := range map[string]string{
		"what did I ask you to do":                         "",
		"what did I ask you to do again?":                  "",
		"what did I ask you for":                           "",
		"what was I working on yesterday":                  "",
		"what was the last thing I asked you":              "",
		"what did I ask about last time":                   "",
		"did I ask you anything today":                     "",
		"what did I ask you to do yesterday about retries": "retries",
		"what did I tell codex to do with the tests":       "tests",
		"what did I do yesterday":                          "",
		"what did I ask before the release":                "before the release",
		"what did I ask you to fix":                        "fix",
		"what did I ask about retries earlier":             "retries",
		"what did I ask about do loops":                    "do loops",
		"what did I ask about with":                        "with",
		"what did I ask about black friday":                "black friday",
		"what did I ask about may":                         "may",
		"what did I ask about the bug in 4096":             "bug in 4096",
		"what did I ask about the crash on 3.11":           "crash on 3.11",
		`what did I ask about "last week"`:                 `"last week"`,
	} {
		if q, ok := ReadQuestion(text, now); !ok || q.Topic != want {
			t.Errorf("%s: got %+v, want the topic %q", text, q, want)
		}
	}
}

func TestPeriods(t *testing.T) {
	show := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return strings.TrimSuffix(strings.TrimPrefix(t.Format("2006-01-02 15h"), "2026-"), " 00h")
	}
	for put, want := range map[string]string{
		"earlier": "..", "last time": "..", "earlier today": "03-11..03-12", "earlier this week": "03-09..",
		"two days ago": "03-09..03-10", "a few days ago": "03-06..03-10", "a week ago": "03-02..03-09", "an hour ago": "03-11 13h..",
		"last few days": "03-06 15h..", "in the past couple of hours": "03-11 12h..", "in the last week": "03-04 15h..",
		"last week": "03-02..03-09", "the week before last": "02-23..03-02", "over the weekend": "03-07..03-09",
		"yesterday morning": "03-10..03-10 13h", "this afternoon": "03-11 12h..03-11 19h", "last night": "03-10 17h..03-11 06h",
		"on Monday evening": "03-09 17h..03-10", "last wednesday": "03-04..03-05", "on wednesday": "03-11..03-12",
		"before yesterday": "..03-10", "the day before yesterday": "03-09..03-10", "after monday": "03-10..", "since last month": "02-01..",
		"in december": "2025-12-01..01-01", "in March": "03-01..04-01", "last march": "2025-03-01..2025-04-01",
		"in jan 2025": "2025-01-01..2025-02-01", "in 2025": "2025-01-01..01-01", "in 2026-02": "02-01..03-01",
		"on Dec 25": "2025-12-25..2025-12-26", "on March 1st, 2026": "03-01..03-02", "on the 2nd of march": "03-02..03-03",
		"on feb 29": "2024-02-29..2024-03-01", "on the 30th": "01-30..01-31", "2026-03-01": "03-01..03-02", "on 25/2": "02-25..02-26",
		"between friday and monday": "03-06..03-10", "from tuesday to thursday": "03-03..03-06",
		"between march 5 and march 31": "03-05..", "between march 2 and 4": "03-02..03-05", "until 3 hours ago": "..03-11 12h",
		"today or yesterday": "03-10..03-12", "on monday and tuesday": "03-09..03-11",
	} {
		for _, text := range []string{"what did I ask about retries " + put, "what did I ask you " + put + " about retries?"} {
			if q, _ := ReadQuestion(text, now); q.Topic != "retries" || show(q.Since)+".."+show(q.Until) != want {
				t.Errorf("%s: got %+v, want %s", text, q, want)
			}
		}
	}
}

func TestAPeriodIsShownAsItWasRead(t *testing.T) {
	for put, want := range map[string]string{
		"yesterday":        "yesterday",
		"on monday":        "on monday: 2026-03-09",
		"last week":        "last week: from 2026-03-02 to 2026-03-08",
		"until dec 31":     "until dec 31: up to 2025-12-31",
		"in the last hour": "in the last hour: since 2026-03-11 14:00",
	} {
		if q, _ := ReadQuestion("what did I ask "+put, now); q.When() != want {
			t.Errorf("%s: got %q", put, q.When())
		}
	}
}

func TestBadDatesAreNamed(t *testing.T) {
	for _, put := range []string{"on 2026-02-30", "since 2026-13-01", "on Feb 30", "on the 32nd", "on 3/4", "from 2026-03-02 to 2026-02-01"} {
		if q, _ := ReadQuestion("what did I ask about retries "+put, now); !strings.Contains(q.Problem, put) {
			t.Errorf("%s: got %+v", put, q)
		}
	}
}
