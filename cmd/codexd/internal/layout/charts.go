package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/cmd/codexd/internal/page"
)

// A reading is a value at a time.
type reading struct {
	at    adapter.Instant
	value float64
}

// charts returns a timeline and the plots under it, or nothing if no time was
// recorded. For a single session it reads context, to mark subagents and the
// session's own compactions.
func (r Report) charts() []page.Chart {
	if r.EndedAt == nil {
		return nil
	}
	var own, spans []adapter.Span
	if len(r.Sessions) == 1 {
		own, spans = r.Transcript.Own(), r.Transcript.WithContext()
	}
	var active []stretch
	var spent, fill []reading
	for _, s := range own {
		if s.Start == 0 || s.Prompt != nil && !adapter.IsAsk(s) {
			continue
		}
		end := max(s.Start, s.End)
		active = append(active, stretch{s.Start, end})
		if s.Response != nil && s.Response.Usage != nil {
			tokens := float64(s.Response.Usage.Total())
			spent = append(spent, reading{end, tokens})
			if window := s.Response.ContextWindow; window > 0 {
				fill = append(fill, reading{end, 100 * tokens / float64(window)})
			}
		}
	}
	for _, s := range r.Sessions {
		if len(r.Sessions) > 1 && s.StartedAt != nil {
			active = append(active, stretch{adapter.InstantOf(*s.StartedAt), endOf(s)})
			if s.OwnTokens != nil {
				spent = append(spent, reading{endOf(s), float64(*s.OwnTokens)})
			}
		}
	}
	if len(active) == 0 {
		return nil
	}

	axis := newTimeAxis(active)
	charts := []page.Chart{spanTimeline(axis, spans)}
	if len(r.Sessions) > 1 {
		charts[0] = sessionTimeline(axis, r.Sessions)
	}
	if len(spent) > 0 && r.OwnTokens != nil {
		charts = append(charts, plot("Own tokens, added up", axis, runningTotal(spent), page.Accent, ""))
	}
	if len(fill) > 0 {
		charts = append(charts, plot("Context fill", axis, fill, page.Second, "%"))
	}
	for i := range charts {
		charts[i].Rules = axis.pauses()
	}
	if len(charts[0].Rules) > 0 {
		charts[0].Title += " (dashes stand for idle time)"
	}
	charts[len(charts)-1].X = axis.ticks(r.Zone)
	return charts
}

// endOf returns the end of a session that has a start. One with no end is a point.
func endOf(s adapter.Session) adapter.Instant {
	return adapter.InstantOf(*cmp.Or(s.EndedAt, s.StartedAt))
}

func runningTotal(readings []reading) []reading {
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(readings); i++ {
		readings[i].value += readings[i-1].value
	}
	return readings
}

func plot(title string, axis timeAxis, readings []reading, tone page.Tone, unit string) page.Chart {
	top, ticks := Scale(slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(a.value, b.value) }).value,
		func(value float64) string { return abbreviate(value) + unit })
	series := page.Series{Tone: tone}
	for _, r := range readings {
		series.Points = append(series.Points, page.Point{X: axis.at(r.at), Y: r.value / top, Tip: humanize.CommafWithDigits(r.value, 1) + unit})
	}
	return page.Chart{Title: title, Series: []page.Series{series}, Y: ticks}
}

// Scale returns a round top for a plot of values up to most, and the ticks of its
// axis. A nil format abbreviates their labels, as in 1.5M.
func Scale(most float64, format func(float64) string) (top float64, ticks []page.Tick) {
	if top = roundUp(most); format == nil {
		format = abbreviate
	}
	for _, at := range []float64{0, 0.5, 1} {
		ticks = append(ticks, page.Tick{At: at, Label: format(at * top)})
	}
	return top, ticks
}

func abbreviate(value float64) string {
	return strings.NewReplacer(" ", "", "G", "B").Replace(humanize.SIWithDigits(value, 1, ""))
}

// roundUp returns a round number, at least 2, that is no less than value.
func roundUp(value float64) float64 {
	value = max(value, 2)
	power := math.Pow(10, math.Floor(math.Log10(value)))
	if value < 2*power && value > 10 {
		power /= 5
	}
	return math.Ceil(value/power) * power
}

func spanTimeline(axis timeAxis, spans []adapter.Span) page.Chart {
	marks := map[string][]page.Mark{}
	for _, s := range spans {
		if lane, tone, tip := describe(s); lane != "" && s.Start != 0 {
			marks[lane] = append(marks[lane], page.Mark{From: axis.at(s.Start), To: axis.at(max(s.Start, s.End)), Tone: tone, Tip: tip})
		}
	}
	chart := page.Chart{Title: "Spans", Legend: outcomeLegend}
	for _, lane := range []string{"turns", "asks", "replies", "tools", "scripted", "subagents", "compactions"} {
		if len(marks[lane]) > 0 {
			chart.Lanes = append(chart.Lanes, page.Lane{Label: lane, Marks: marks[lane]})
		}
	}
	return chart
}

var outcomeLegend = []page.Key{
	{Label: "ok", Tone: page.Good}, {Label: "error", Tone: page.Bad},
	{Label: "benign error", Tone: page.Warn}, {Label: "unsettled", Tone: page.Muted},
}

// describe returns the lane that a span is drawn in, if any, and its look.
func describe(s adapter.Span) (lane string, tone page.Tone, tip string) {
	switch {
	case adapter.IsSynthesized(s):
		return "subagents", page.Second, cmp.Or(s.Subagent.Path, s.Subagent.Nickname, s.Subagent.Kind())
	case s.Compaction != nil && s.Compaction.Own:
		return "compactions", page.Second, "context compacted"
	case !adapter.IsOwn(s):
	case adapter.IsAsk(s):
		return "asks", page.Accent, line(s.Text)
	case s.Type == adapter.TypeReply:
		return "replies", page.Accent, line(s.Text)
	case s.Turn != nil:
		return "turns", outcomeTone(s.Turn.Outcome, false), strings.TrimSpace("turn: " + string(s.Turn.Outcome) + " " + line(s.Turn.Error))
	case s.Call != nil:
		if lane = "tools"; s.Type == adapter.TypeNested {
			lane = "scripted"
		}
		return lane, outcomeTone(s.Call.Outcome, s.Call.Benign), string(s.Call.Outcome) + ": " + line(action.Label(s.Call))
	}
	return "", page.Plain, ""
}

func outcomeTone(outcome adapter.Outcome, benign bool) page.Tone {
	switch {
	case outcome == adapter.OutcomeOK:
		return page.Good
	case !outcome.IsError():
		return page.Muted
	case benign:
		return page.Warn
	}
	return page.Bad
}

func sessionTimeline(axis timeAxis, sessions []adapter.Session) page.Chart {
	chart := page.Chart{
		Title: "Sessions", Lanes: []page.Lane{{Label: "sessions"}, {Label: "children"}},
		Legend: []page.Key{{Label: "no errors", Tone: page.Good}, {Label: "some errors", Tone: page.Bad}},
	}
	for _, s := range sessions {
		if s.StartedAt == nil {
			continue
		}
		lane, tone := &chart.Lanes[0], page.Good
		if s.Child {
			lane = &chart.Lanes[1]
		}
		if s.ToolErrors > s.BenignErrors {
			tone = page.Bad
		}
		lane.Marks = append(lane.Marks, page.Mark{
			From: axis.at(adapter.InstantOf(*s.StartedAt)), To: axis.at(endOf(s)), Tone: tone,
			Tip: adapter.ShortID(s.ID) + " " + titleOf(s),
		})
	}
	chart.Lanes = slices.DeleteFunc(chart.Lanes, func(l page.Lane) bool { return len(l.Marks) == 0 })
	return chart
}
