package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A period is a stretch of time. An end that is zero is open.
type period struct {
	since, until time.Time
	moment       time.Time // where it stands for one, as in "2 hours ago"
	problem      string    // what is wrong with it, to follow its words
}

// vague are the periods that only mean "newest first".
var vague = []string{
	"recently", "most recently", "lately", "earlier", "earlier on", "before", "previously", "already", "so far", "just now", "last", "last time",
	"the last time", "in the past", "the other day", "a while ago", "a while back", "a moment ago",
}

func isVague(text string) bool { return slices.Contains(vague, strings.ToLower(text)) }

// readPeriod reads all of a lower-case text as a period. Unless one is expected,
// a weekday needs a preposition: "black friday" is a topic.
func readPeriod(text string, now time.Time, expected bool) (period, bool) {
	if isVague(text) {
		return period{}, true
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "earlier "), "back ")
	preposition, rest, _ := strings.Cut(text, " ")
	switch preposition {
	case "between", "from":
		for _, link := range []string{" and ", " to ", " until "} {
			if from, to, found := strings.Cut(rest, link); found {
				return readRange(from, to, now)
			}
		}
		return readNamed(rest, now)
	case "on", "in", "during", "over", "within", "at":
		return readNamed(rest, now)
	case "since", "after", "before", "until":
		p, ok := readNamed(rest, now)
		switch {
		case preposition == "since", preposition == "after" && p.until.IsZero():
			p.until = time.Time{}
		case preposition == "after":
			p.since, p.until = p.until, time.Time{}
		case !p.moment.IsZero():
			p.since, p.until = time.Time{}, p.moment
		case preposition == "before":
			p.since, p.until = time.Time{}, p.since
		default:
			p.since = time.Time{}
		}
		return p, ok
	}
	if _, isWeekday := weekdayOf(text); isWeekday && !expected {
		return period{}, false
	}
	if p, ok := readEither(text, now, readPlain); ok {
		return p, true
	}
	return readPlain(text, now)
}

func readRange(from, to string, now time.Time) (period, bool) {
	first, ok := readNamed(from, now)
	last, lastOK := readNamed(to, now)
	if day, isDay := dayOf(to); isDay && ok && first == whole("day", first.since) { // "dec 20 and 24"
		last, lastOK = date(first.since.Year(), int(first.since.Month()), day, now), true
	}
	switch {
	case !ok || !lastOK || first.problem != "":
		return first, ok && lastOK
	case last.problem != "":
		return last, true
	}
	if !last.until.IsZero() && !first.since.Before(last.until) { // "friday and monday", on a Saturday
		earlier, _ := readNamed(from, last.since)
		if earlier.since.Before(first.since.AddDate(0, 0, -7)) { // "dec 20 and dec 31", on the 26th
			return period{since: first.since}, true
		}
		first = earlier
	}
	if !last.until.IsZero() && !first.since.Before(last.until) {
		return period{problem: "ends before it begins"}, true
	}
	return period{since: first.since, until: last.until}, true
}

// readEither reads "today or yesterday" as the time that spans both.
func readEither(text string, now time.Time, read func(string, time.Time) (period, bool)) (period, bool) {
	one, other, found := strings.Cut(strings.Replace(text, " and ", " or ", 1), " or ")
	if !found {
		return period{}, false
	}
	a, ok := read(one, now)
	b, otherOK := read(other, now)
	if b.since.Before(a.since) {
		a.since = b.since
	}
	if b.until.IsZero() || !a.until.IsZero() && b.until.After(a.until) {
		a.until = b.until
	}
	return period{since: a.since, until: a.until, problem: cmp.Or(a.problem, b.problem)}, ok && otherOK
}

// readNamed reads what may follow a preposition.
func readNamed(text string, now time.Time) (period, bool) {
	if p, ok := readEither(text, now, readNamed); ok {
		return p, true
	}
	if p, ok := readPlain(text, now); ok {
		return p, true
	}
	if p, ok := readMonthOrYear(text, now); ok {
		return p, true
	}
	return readShortDate(text, now)
}

// readPlain reads what is a period with no preposition.
func readPlain(text string, now time.Time) (period, bool) {
	if p, ok := readDay(text, now); ok {
		return p, true
	}
	if p, ok := readPartOfDay(text, now); ok {
		return p, true
	}
	if amount, found := strings.CutSuffix(text, " ago"); found {
		return readAgo(amount, now)
	}
	rest, definite := strings.CutPrefix(strings.Replace(text, "this past ", "the past ", 1), "the ")
	which, rest, _ := strings.Cut(rest, " ")
	_, isMonth := monthOf(rest)
	switch calendar := rest == "week" || rest == "month" || rest == "year"; {
	case rest == "before last" && (which == "week" || which == "month" || which == "year"):
		return whole(which, shift(which, startOf(which, now), -2)), true
	case which == "weekend" && rest == "" && definite, rest == "weekend" && (which == "last" || which == "this"):
		if which == "last" {
			now = startOf("week", now).Add(-time.Hour)
		}
		saturday := latest(time.Saturday, now)
		return period{since: saturday, until: saturday.AddDate(0, 0, 2)}, true
	case which == "this" && calendar:
		return period{since: startOf(rest, now)}, true
	case which == "last" && calendar && !definite:
		return whole(rest, shift(rest, startOf(rest, now), -1)), true
	case which == "last" && isMonth:
		return readMonthOrYear(rest, startOf("month", now).Add(-time.Hour))
	case which == "last", which == "past":
		unit, _, most, ok := readAmount(rest)
		return period{since: shift(unit, now, -most)}, ok
	}
	return period{}, false
}

func readAgo(amount string, now time.Time) (period, bool) {
	unit, least, most, ok := readAmount(amount)
	if !ok || !strings.Contains(amount, " ") {
		return period{}, false
	}
	if unit == "minute" || unit == "hour" { // people round these
		return period{since: shift(unit, now, -2*most), moment: shift(unit, now, -least)}, true
	}
	start := startOf(unit, now)
	return period{since: shift(unit, start, -most), until: shift(unit, start, 1-least)}, true
}

var numbers = []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

// readAmount reads "3 days", "a week", "few hours" or "day".
func readAmount(text string) (unit string, least, most int, ok bool) {
	space := strings.LastIndexByte(text, ' ')
	count, unit := text[:max(space, 0)], strings.TrimSuffix(text[space+1:], "s")
	if !slices.Contains([]string{"minute", "hour", "day", "week", "month", "year"}, unit) {
		return "", 0, 0, false
	}
	switch strings.TrimPrefix(count, "a ") {
	case "", "a", "an":
		return unit, 1, 1, true
	case "couple", "couple of":
		return unit, 2, 3, true
	case "few", "several":
		return unit, 2, 5, true
	}
	n, err := strconv.Atoi(count)
	if err != nil {
		n = slices.Index(numbers, count) + 1
	}
	return unit, n, n, (n > 0 || count == "0") && n < 10_000
}

// partsOfDay are in hours from midnight. They overlap, as people's ideas of them do.
var partsOfDay = map[string][2]int{"morning": {0, 13}, "afternoon": {12, 19}, "evening": {17, 24}, "night": {17, 30}}

func readPartOfDay(text string, now time.Time) (period, bool) {
	switch text {
	case "tonight":
		text = "today night"
	case "last night":
		text = "yesterday night"
	}
	space := strings.LastIndexByte(text, ' ')
	hours, ok := partsOfDay[text[space+1:]]
	if !ok || space < 0 {
		return period{}, false
	}
	name := strings.TrimSuffix(text[:space], " in the")
	if name == "this" {
		name = "today"
	}
	p, ok := readDay(name, now)
	if !ok || p.problem != "" {
		return p, ok
	}
	year, month, day := p.since.Date()
	at := func(hour int) time.Time { return time.Date(year, month, day, hour, 0, 0, 0, now.Location()) }
	return period{since: at(hours[0]), until: at(hours[1])}, true
}
