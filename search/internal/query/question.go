package query

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Question is a query that asks about the person's own history.
type Question struct {
	Topic        string // a query; empty for anything
	Period       string // as it was put; empty for any time
	Since, Until time.Time
}

const (
	verbs    = `(?:ask(?:ed|ing)?|say(?:ing)?|said|tell|told|typed?|write|wr[io]tt?en?|request(?:ed)?|prompt(?:ed)?|mention(?:ed)?|(?:work|talk)(?:ed|ing)?)`
	weekdays = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	units    = `(?:minute|hour|day|week|month|year)s?`
	periods  = `(?:(?:earlier )?today|yesterday|this (?:morning|afternoon|evening)|last night|(?:this|last) (?:week|month|year)|recently|lately|` +
		`(?:(?:in|over|during) )?the (?:last|past) (?:\d{1,4} )?` + units + `|(?:\d{1,4}|an?) ` + units + ` ago|(?:on |last )` + weekdays + `|on \d{4}-\d\d-\d\d)`
)

var questionForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:show|tell|remind) me )?` +
		`(?:(?:what|when|where) (?:(?:did|have|had|was|were) )?|(?:did|have) )(?:i|we) (?:(?:last|ever|just|been) )?` + verbs +
		`(?: (?:you|codex))?(?: (?P<early>(?:since )?` + periods + `))?` +
		`(?: (?P<topic>.+?))??(?: (?P<late>(?:since )?` + periods + `))?$`)
})

// ReadQuestion reports whether text is a question such as "what did I ask about
// retries yesterday", and what it asks as of now, in now's time zone.
func ReadQuestion(text string, now time.Time) (Question, bool) {
	text = strings.TrimRight(strings.Join(strings.Fields(text), " "), "?!. ")
	if lower := strings.ToLower(text); !strings.Contains(lower, " i ") && !strings.Contains(lower, " we ") {
		return Question{}, false // spares most queries the compiling
	}
	form := questionForm()
	match := form.FindStringSubmatch(text)
	if match == nil {
		return Question{}, false
	}
	q := Question{Topic: bareTopic(match[form.SubexpIndex("topic")]), Period: match[form.SubexpIndex("late")]}
	if q.Period == "" {
		q.Period = match[form.SubexpIndex("early")]
	}
	period, open := strings.CutPrefix(strings.ToLower(q.Period), "since ")
	if q.Since, q.Until = bounds(period, now); open {
		q.Until = time.Time{}
	}
	if q.Since.IsZero() {
		q.Period = ""
	}
	return q, true
}

// bareTopic drops the words that only lead up to a topic.
func bareTopic(topic string) string {
	for _, leads := range [][]string{{"about", "for", "on", "regarding", "to"}, {"the", "a", "an", "my", "our"}} {
		first, rest, _ := strings.Cut(topic, " ")
		for _, lead := range leads {
			if strings.EqualFold(first, lead) {
				topic = rest
			}
		}
	}
	return topic
}

func bounds(period string, now time.Time) (since, until time.Time) {
	today := startOf("day", now)
	fields := strings.Fields(strings.TrimPrefix(period, "earlier "))
	if len(fields) == 0 {
		return since, until
	}
	last := fields[len(fields)-1]
	count := 1
	for _, field := range fields {
		if n, err := strconv.Atoi(field); err == nil {
			count = n
		}
	}
	switch day, err := time.ParseInLocation(time.DateOnly, last, now.Location()); {
	case err == nil:
		return day, day.AddDate(0, 0, 1)
	case last == "today", last == "morning", last == "afternoon", last == "evening":
		return today, until
	case last == "yesterday":
		return today.AddDate(0, 0, -1), today
	case last == "night":
		return today.Add(-7 * time.Hour), today.Add(6 * time.Hour)
	case last == "ago":
		unit := strings.TrimSuffix(fields[1], "s")
		if unit == "minute" || unit == "hour" { // people round these
			return shift(unit, now, -2*count), until
		}
		since = shift(unit, startOf(unit, now), -count)
		return since, shift(unit, since, 1)
	case strings.Contains(period, "the "):
		return shift(strings.TrimSuffix(last, "s"), now, -count), until
	case fields[0] == "this":
		return startOf(last, now), until
	case strings.HasSuffix(last, "day"):
		day = today
		if fields[0] == "last" {
			day = day.AddDate(0, 0, -1)
		}
		for range 6 {
			if !strings.EqualFold(day.Weekday().String(), last) {
				day = day.AddDate(0, 0, -1)
			}
		}
		return day, day.AddDate(0, 0, 1)
	case fields[0] == "last":
		return shift(last, startOf(last, now), -1), startOf(last, now)
	}
	return since, until
}

// startOf returns the start of t's day, week (on Monday), month or year.
func startOf(unit string, t time.Time) time.Time {
	year, month, day := t.Date()
	switch unit {
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "year":
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, t.Location())
}

func shift(unit string, t time.Time, n int) time.Time {
	switch unit {
	case "minute":
		return t.Add(time.Duration(n) * time.Minute)
	case "hour":
		return t.Add(time.Duration(n) * time.Hour)
	case "week":
		return t.AddDate(0, 0, 7*n)
	case "month":
		return t.AddDate(0, n, 0)
	case "year":
		return t.AddDate(n, 0, 0)
	}
	return t.AddDate(0, 0, n)
}
