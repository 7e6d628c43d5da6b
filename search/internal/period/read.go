package period

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// vague are the periods that only mean "newest first".
var vague = []string{
	"recently", "most recently", "lately", "earlier", "earlier on", "before", "previously", "already", "so far", "just now", "last", "last time",
	"the last time", "in the past", "the other day", "a while ago", "a while back", "a moment ago",
}

// IsVague reports whether text names no particular time, as "earlier" does.
func IsVague(text string) bool { return slices.Contains(vague, strings.ToLower(text)) }

// Read reads all of a lower-case text as a period. Unless one is expected,
// a weekday needs a preposition: "black friday" is a topic.
func Read(text string, now time.Time, expected bool) (Period, bool) {
	if IsVague(text) {
		return Period{}, true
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
		case preposition == "since", preposition == "after" && p.Until.IsZero():
			p.Until = time.Time{}
		case preposition == "after":
			p.Since, p.Until = p.Until, time.Time{}
		case !p.moment.IsZero():
			p.Since, p.Until = time.Time{}, p.moment
		case preposition == "before":
			p.Since, p.Until = time.Time{}, p.Since
		default:
			p.Since = time.Time{}
		}
		return p, ok
	}
	if _, isWeekday := weekdayOf(text); isWeekday && !expected {
		return Period{}, false
	}
	if p, ok := readEither(text, now, readPlain); ok {
		return p, true
	}
	return readPlain(text, now)
}

func readRange(from, to string, now time.Time) (Period, bool) {
	first, ok := readNamed(from, now)
	last, lastOK := readNamed(to, now)
	if day, isDay := dayOf(to); isDay && ok && first == whole("day", first.Since) { // "dec 20 and 24"
		last, lastOK = date(first.Since.Year(), int(first.Since.Month()), day, now), true
	}
	switch {
	case !ok || !lastOK || first.Problem != "":
		return first, ok && lastOK
	case last.Problem != "":
		return last, true
	}
	if !last.Until.IsZero() && !first.Since.Before(last.Until) { // "friday and monday", on a Saturday
		earlier, _ := readNamed(from, last.Since)
		if earlier.Since.Before(first.Since.AddDate(0, 0, -7)) { // "dec 20 and dec 31", on the 26th
			return Period{Since: first.Since}, true
		}
		first = earlier
	}
	if !last.Until.IsZero() && !first.Since.Before(last.Until) {
		return Period{Problem: "ends before it begins"}, true
	}
	return Period{Since: first.Since, Until: last.Until}, true
}

// readEither reads "today or yesterday" as the time that spans both.
func readEither(text string, now time.Time, read func(string, time.Time) (Period, bool)) (Period, bool) {
	one, other, found := strings.Cut(strings.Replace(text, " and ", " or ", 1), " or ")
	if !found {
		return Period{}, false
	}
	a, ok := read(one, now)
	b, otherOK := read(other, now)
	if b.Since.Before(a.Since) {
		a.Since = b.Since
	}
	if b.Until.IsZero() || !a.Until.IsZero() && b.Until.After(a.Until) {
		a.Until = b.Until
	}
	return Period{Since: a.Since, Until: a.Until, Problem: cmp.Or(a.Problem, b.Problem)}, ok && otherOK
}

// readNamed reads what may follow a preposition.
func readNamed(text string, now time.Time) (Period, bool) {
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
func readPlain(text string, now time.Time) (Period, bool) {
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
		return Period{Since: saturday, Until: saturday.AddDate(0, 0, 2)}, true
	case which == "this" && calendar:
		return Period{Since: startOf(rest, now)}, true
	case which == "last" && calendar && !definite:
		return whole(rest, shift(rest, startOf(rest, now), -1)), true
	case which == "last" && isMonth:
		return readMonthOrYear(rest, startOf("month", now).Add(-time.Hour))
	case which == "last", which == "past":
		unit, _, most, ok := readAmount(rest)
		return Period{Since: shift(unit, now, -most)}, ok
	}
	return Period{}, false
}

func readAgo(amount string, now time.Time) (Period, bool) {
	unit, least, most, ok := readAmount(amount)
	if !ok || !strings.Contains(amount, " ") {
		return Period{}, false
	}
	if unit == "minute" || unit == "hour" { // people round these
		return Period{Since: shift(unit, now, -2*most), moment: shift(unit, now, -least)}, true
	}
	start := startOf(unit, now)
	return Period{Since: shift(unit, start, -most), Until: shift(unit, start, 1-least)}, true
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

func readPartOfDay(text string, now time.Time) (Period, bool) {
	switch text {
	case "tonight":
		text = "today night"
	case "last night":
		text = "yesterday night"
	}
	space := strings.LastIndexByte(text, ' ')
	hours, ok := partsOfDay[text[space+1:]]
	if !ok || space < 0 {
		return Period{}, false
	}
	name := strings.TrimSuffix(text[:space], " in the")
	if name == "this" {
		name = "today"
	}
	p, ok := readDay(name, now)
	if !ok || p.Problem != "" {
		return p, ok
	}
	year, month, day := p.Since.Date()
	at := func(hour int) time.Time { return time.Date(year, month, day, hour, 0, 0, 0, now.Location()) }
	return Period{Since: at(hours[0]), Until: at(hours[1])}, true
}
