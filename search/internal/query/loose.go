package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codexd/codexd/search/internal/period"
)

// maxLooseWords is the length beyond which a query is a paste, whose dates are text.
const maxLooseWords = 40

const conversation = `(?:session|chat|conversation|thread)s?`

var looseOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` +
		`(?:in )?(?:which|what) ` + conversation + `(?: (?:was|were|is|are)(?: it| that| the one)?| had| has| did)?` +
		`|(?:(?:find|show)(?: me)? |where(?: is| was|['’]s) )(?:the |that |my |a |all )?` + conversation +
		`|(?:the|that) (?:` + conversation + `|one|time) (?:about|where|when|in which)` +
		`|(?:when|where) did (?:i|we|you|codex)` +
		`)(?: (?:about|where|when|in which|that|with|on))?(?: (?:i|we|you|codex)(?: ` + verbs + `)?)?(?: |$)`)
})

// looseStarts are the words that a loose opening may begin with.
var looseStarts = []string{"in", "which", "what", "find", "show", "where", "where's", "where’s", "when", "the", "that"}

// ReadLoosely is like [ReadQuestion], but knows more openings, such as "which
// session was about", and finds a period wherever it stands, with or without one.
func ReadLoosely(text string, now time.Time) (Question, bool) {
	q, asked := ReadQuestion(text, now)
	if q.Problem != "" {
		return Question{}, false
	}
	if !asked {
		q.Topic = tidy(text)
		first, _, _ := strings.Cut(q.Topic, " ")
		if slices.Contains(looseStarts, strings.ToLower(first)) { // spares most queries the compiling
			start := looseOpening().FindString(q.Topic)
			q.Topic, asked = q.Topic[len(start):], start != ""
		}
	}
	topic := strings.Fields(q.Topic)
	if q.Period == "" && len(topic) <= maxLooseWords {
		topic = q.cutPeriod(topic, now)
	}
	if asked && q.Topic != "" {
		topic = skip(topic, leadIn)
	}
	q.Topic, q.Asked = strings.Join(topic, " "), asked
	return q, asked || q.Period != ""
}

// cutPeriod narrows q to the longest period among words, and returns the others.
func (q *Question) cutPeriod(words []string, now time.Time) []string {
	for n := min(len(words), maxPeriod); n > 0; n-- {
		quoted := false
		for at := 0; at+n <= len(words); at++ {
			found := Question{}
			if !quoted && found.takePeriod(words[at:at+n], now, false) && found.Period != "" ||
				!quoted && n == 1 && period.IsPlainMonth(words[at]) && found.takePeriod([]string{"in", words[at]}, now, false) {
				q.Period, q.Since, q.Until = found.Period, found.Since, found.Until
				return slices.Concat(words[:at], words[at+n:])
			}
			for _, r := range words[at] {
				quoted = quoted != strings.ContainsRune(quotes, r)
			}
		}
	}
	return words
}

// PeriodWords returns the words by which a text names the period too: those that
// follow its preposition and article.
func (q Question) PeriodWords() string {
	return strings.Join(skip(strings.Fields(q.Period), [][]string{{"in", "on", "at", "during", "over", "within", "from"}, {"the"}}), " ")
}
