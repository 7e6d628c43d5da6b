package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index/report/internal/page"
	"github.com/codexd/codexd/index/report/internal/wording"
)

// WriteText writes the groups and their total as a table with bars, and then
// the rate limits as they stand at now.
func (s Stats) WriteText(w io.Writer, d Display, now time.Time) error {
	var sections []page.Section
	if len(s.Groups) > 0 {
		sections = append(sections, page.Section{Table: s.table()}, page.Section{Note: s.note()})
	}
	if len(s.Limits) > 0 {
		sections = append(sections, page.Section{Title: "Rate limits, as Codex last saw them", Table: limitTable(s.Limits, d.Zone, now)})
	}
	return d.write(w, page.Document{Sections: sections})
}

func (s Stats) table() *page.Table {
	table := &page.Table{Columns: []page.Column{{Title: string(s.By), Elastic: s.By != ByDay}}}
	for _, title := range s.figures(s.Total) {
		table.Columns = append(table.Columns, numeric(title.Label)...)
	}
	size := func(g Group) float64 {
		if s.By == ByTool {
			return float64(g.ToolCalls)
		}
		return float64(orZero(g.OwnTokens))
	}
	largest := max(size(slices.MaxFunc(s.Groups, func(a, b Group) int { return cmp.Compare(size(a), size(b)) })), 1)
	row := func(label string, g Group) page.Row {
		cells := []string{label}
		for _, figure := range s.figures(g) {
			cells = append(cells, figure.Value)
		}
		return page.Row{Cells: cells}
	}
	for _, g := range s.Groups {
		r := row(s.label(g), g)
		r.Bar = []page.Segment{{Share: size(g) / largest, Tone: page.Accent}}
		table.Rows = append(table.Rows, r)
	}
	total := row("total", s.Total)
	total.Tone = page.Accent
	table.Rows = append(table.Rows, total)
	return table
}

func (s Stats) label(g Group) string {
	key := string(g.Key)
	switch {
	case key == "" && s.By == ByRepo:
		return "(none)"
	case key == "":
		return "(unknown)"
	case s.By == BySession:
		return adapter.ShortID(key) + " " + g.Subject
	case s.By == ByRepo:
		if _, rest, found := strings.Cut(key, "://"); found {
			key = rest
		}
		return strings.TrimSuffix(key[strings.IndexByte(key, '@')+1:], ".git")
	}
	return key
}

// figures returns a group's cells, each with the title of its column.
func (s Stats) figures(g Group) []page.Fact {
	figures := []page.Fact{
		{Label: "sessions", Value: wording.Number(g.Sessions)},
		{Label: "calls", Value: wording.Number(g.ToolCalls)},
		{Label: "errors", Value: wording.Number(g.ToolErrors)},
	}
	switch s.By {
	case ByTool:
		return append(figures, page.Fact{Label: "rate", Value: wording.Percent(share(g.ToolErrors, g.ToolCalls))})
	case BySession:
		figures = figures[1:]
	}
	var cached *float64
	if g.CachedTokens != nil {
		cached = share(*g.CachedTokens, *g.InputTokens)
	}
	return append(figures,
		page.Fact{Label: "own tokens", Value: wording.Known(g.OwnTokens)},
		page.Fact{Label: "cached", Value: wording.Percent(cached)},
		page.Fact{Label: "cost", Value: g.cost()})
}

func (s Stats) note() string {
	var note string
	if s.Total.CostUSD != nil {
		note = "Cost is an estimate from API prices of " + pricesDate + "; a ChatGPT plan is not billed this way. "
	}
	if n := s.Total.UnpricedTokens; n > 0 {
		note += wording.Number(n) + " tokens are from models with no price; add one under [prices] in config.toml."
	}
	return note
}

func limitTable(limits []Limit, zone *time.Location, now time.Time) *page.Table {
	table := &page.Table{Columns: []page.Column{{Title: "window", Elastic: true}, {Title: "used", Numeric: true}, {Title: "seen"}, {Title: "resets"}}}
	for _, l := range limits {
		used, tone := min(max(l.UsedPercent/100, 0), 1), page.Good
		if used >= 0.9 {
			tone = page.Bad
		}
		row := page.Row{
			Cells: []string{strings.TrimSpace(string(l.ID) + " " + window(l.WindowMinutes)), fmt.Sprintf("%.0f%%", l.UsedPercent), wording.Time(l.AsOf, zone), wording.Unknown},
			Bar:   []page.Segment{{Share: used, Tone: tone}, {Share: 1 - used, Tone: page.Muted}},
		}
		switch {
		case l.ResetsAt == nil:
		case l.ResetsAt.After(now):
			row.Cells[3] = "in " + wording.Duration(elapsed(&now, l.ResetsAt))
		default:
			row.Cells[3], row.Tone, row.Bar = "has reset since", page.Muted, nil
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func window(minutes int64) string {
	const hour, day = 60, 24 * 60
	switch {
	case minutes == 0:
		return "(length unknown)"
	case minutes%day == 0:
		return wording.Count(int(minutes/day), "day")
	case minutes%hour == 0:
		return wording.Count(int(minutes/hour), "hour")
	}
	return wording.Count(int(minutes), "minute")
}
