package period

import "time"

// whole returns the day, week, month or year that t is in.
func whole(unit string, t time.Time) Period {
	start := startOf(unit, t)
	return Period{Since: start, Until: shift(unit, start, 1)}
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
