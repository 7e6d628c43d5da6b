package bench

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/codexd/codexd/cmd/internal/corpus"
)

const (
	held   = "yes"
	missed = "**no**"
)

type row struct{ name, figure, ratio, target, verdict string }

// table collects the results, in the order they were measured.
type table struct {
	r    time.Duration
	rows []row
}

func (t *table) add(r row) { t.rows = append(t.rows, r) }

func verdict(value, limit float64) string {
	if value <= limit {
		return held
	}
	return missed
}

func formatTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func (t *table) inR(d time.Duration) float64 { return float64(d) / float64(t.r) }

func (t *table) timeRow(name string, d time.Duration) row {
	return row{name: name, figure: formatTime(d), ratio: fmt.Sprintf("%.2f R", t.inR(d))}
}

// baseline adds another program's time, which has no target.
func (t *table) baseline(name string, d time.Duration) { t.add(t.timeRow(name, d)) }

// timed adds a time that must be at most limit times R.
func (t *table) timed(name string, d time.Duration, limit float64) {
	r := t.timeRow(name, d)
	r.target, r.verdict = fmt.Sprintf("%g R", limit), verdict(t.inR(d), limit)
	t.add(r)
}

// growth adds a time that must be at most limit times another.
func (t *table) growth(name string, from, to time.Duration, limit float64) {
	r, times := t.timeRow(name, to), float64(to)/float64(from)
	r.figure += fmt.Sprintf(", %.1f times %s", times, formatTime(from))
	r.target, r.verdict = fmt.Sprintf("%g times", limit), verdict(times, limit)
	t.add(r)
}

// atMost adds any other figure; format prints both it and its limit.
func (t *table) atMost(name string, value, limit float64, format string) {
	t.add(row{name: name, figure: fmt.Sprintf(format, value), target: fmt.Sprintf(format, limit), verdict: verdict(value, limit)})
}

func (t *table) write(out io.Writer, truth corpus.Truth) error {
	var b strings.Builder
	fmt.Fprintf(&b, "Hardware: %s.\n\n", hardware())
	fmt.Fprintf(&b, "Home: %.0f MB, %d sessions, %d human turns, %d tool calls; codexd's counts match. Times are medians unless marked, with a warm page cache.\n\n",
		float64(truth.Bytes)/1e6, truth.Sessions, truth.HumanTurns, truth.ToolCalls)
	b.WriteString("| Whole process | Measured | Ratio to R | At most | Holds |\n|---|---:|---:|---:|---|\n")
	for _, r := range t.rows {
		fmt.Fprintf(&b, "| %s | %s | %s | %s | %s |\n", r.name, r.figure, r.ratio, r.target, r.verdict)
	}
	_, err := io.WriteString(out, b.String())
	return err
}
