package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codexd/codexd/search/internal/period"
)

// A Question is a query that asks about the person's own history.
type Question struct {
	Topic        string // a query; empty for anything
	Period       string // as it was put; empty for any time
	Since, Until time.Time
	// Asked is true if it opens as a question does.
	Asked bool
	// Problem is set, and nothing else, if its period cannot be read.
	Problem string
}

const (
	verbs = `(?:ask(?:ed|ing)?|say(?:ing)?|said|tell|told|typed?|write|wr[io]tt?en?|request(?:ed)?|prompt(?:ed)?|mention(?:ed)?|(?:work|talk)(?:ed|ing)?|discuss(?:ed|ing)?)`
	// maxPeriod is how many words a period may have.
	maxPeriod = 12
)

var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:show|tell|remind) me )?(?:what (?:did|was|were|have) (?:i|we) (?:been )?do(?:ing|ne)?|` +
		`(?:(?:what|when)(?: was| is|['’]s) the (?:last|latest) (?:thing|time|question) (?:that )?|(?:what|when|where) (?:(?:did|have|had|was|were) )?|(?:did|have) )` +
		`(?:i|we) (?:(?:last|ever|just|been|already|previously|recently) )?` + verbs + `(?: (?:(?:to|with|of) )?(?:you|codex))?)(?: |$)`)
})

// The words around a topic that are no part of it, in the order that they come.
var (
	errand  = [][]string{{"anything", "something"}, {"to do", "to work", "to help me", "to help"}}
	leadIn  = [][]string{{"about", "for", "on", "regarding", "with", "to"}, {"the", "a", "an", "my", "our"}}
	padding = []string{"again", "exactly", "please", "about", "for", "on", "with"}
)

// ReadQuestion reports whether text is a question such as "what did I ask about
// retries yesterday", and what it asks as of now, in now's time zone.
func ReadQuestion(text string, now time.Time) (Question, bool) {
	text = tidy(text)
	if lower := strings.ToLower(text); !strings.Contains(lower, " i ") && !strings.Contains(lower, " we ") {
		return Question{}, false // spares most queries the compiling
	}
	start := opening().FindString(text)
	if start == "" {
		return Question{}, false
	}
	q := Question{Asked: true}
	rest := unpad(skip(strings.Fields(text[len(start):]), errand))
	for n := min(len(rest), maxPeriod); n > 0; n-- {
		if period.IsVague(strings.Join(rest[:n], " ")) && n < len(rest) && len(skip(rest[n:], leadIn[:1])) == len(rest[n:]) {
			continue // as in "before the release"
		}
		if q.takePeriod(rest[:n], now, true) {
			rest = skip(rest[n:], errand)
			break
		}
	}
	for n := min(len(rest), maxPeriod); n > 0; n-- {
		if q.takePeriod(rest[len(rest)-n:], now, false) {
			rest = unpad(rest[:len(rest)-n])
			break
		}
	}
	if q.Problem == "" && !q.Until.IsZero() && !q.Since.Before(q.Until) {
		q.Problem = fmt.Sprintf("%q leaves no time", q.Period)
	}
	if q.Problem != "" {
		return Question{Problem: q.Problem}, true
	}
	q.Topic = strings.Join(skip(rest, leadIn), " ")
	return q, true
}

// tidy returns text on one line, without the punctuation that ends a sentence.
func tidy(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), "?!. ")
}

// When returns the period as it was put and, unless that is plain, as it was read.
func (q Question) When() string {
	if slices.Contains([]string{"", "today", "yesterday"}, strings.ToLower(q.Period)) {
		return q.Period
	}
	return q.Period + ": " + strings.TrimPrefix(period.Period{Since: q.Since, Until: q.Until}.String(), "on ")
}

// takePeriod reports whether words are a period, and narrows q to it. expected
// says that they stand where a topic would not.
func (q *Question) takePeriod(words []string, now time.Time, expected bool) bool {
	put := strings.TrimRight(strings.Join(words, " "), ",")
	p, ok := period.Read(strings.ToLower(strings.ReplaceAll(put, ",", "")), now, expected)
	switch {
	case !ok:
		return false
	case p.Problem != "":
		q.Problem = fmt.Sprintf("%q %s", put, p.Problem)
	case p != period.Period{}:
		q.Period = strings.TrimSpace(q.Period + " " + put)
		if p.Since.After(q.Since) {
			q.Since = p.Since
		}
		if q.Until.IsZero() || !p.Until.IsZero() && p.Until.Before(q.Until) {
			q.Until = p.Until
		}
	}
	return true
}

// skip drops from the start of words one phrase of each kind, where there is one.
func skip(words []string, kinds [][]string) []string {
	for _, phrases := range kinds {
		for _, phrase := range phrases {
			if n := strings.Count(phrase, " ") + 1; n <= len(words) && strings.EqualFold(strings.Join(words[:n], " "), phrase) {
				words = words[n:]
				break
			}
		}
	}
	return words
}

// unpad drops the padding from the end of words, but not a topic that is all
// that follows "about".
func unpad(words []string) []string {
	for n := len(words); n > 0 && slices.Contains(padding, strings.ToLower(words[n-1])); n-- {
		if n == 2 && strings.EqualFold(words[0], "about") && words[1] != "again" {
			break
		}
		words = words[:n-1]
	}
	return words
}
