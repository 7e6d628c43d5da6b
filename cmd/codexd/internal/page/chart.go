package page

import (
	"fmt"
	"strings"
)

// A Chart is lanes of marks, or else a plot of series, over a shared x axis.
// Positions run from 0 to 1, left to right and bottom to top.
type Chart struct {
	Title  string
	Lanes  []Lane
	Series []Series
	Legend []Key
	X, Y   []Tick
	// Rules are dashed vertical lines, each with a tooltip.
	Rules []Tick
}

// A Lane is a labelled row of marks.
type Lane struct {
	Label string
	Marks []Mark
}

// A Mark is a stretch of a lane, with a tooltip.
type Mark struct {
	From, To float64
	Tone     Tone
	Tip      string
}

// A Series is a line through points that are ordered by X.
type Series struct {
	Tone   Tone
	Points []Point
}

// A Point is a position in a plot, with a tooltip.
type Point struct {
	X, Y float64
	Tip  string
}

// A Key names a tone.
type Key struct {
	Label string
	Tone  Tone
}

// A Tick is a label at a position on an axis.
type Tick struct {
	At    float64
	Label string
}

// resolution is how many things are drawn across a chart. Those that would
// cover each other are left out, so a long session still makes a small page.
const resolution = 1000

// Visible returns the marks that can be told apart, with errors on top.
func (l Lane) Visible() []Mark {
	type place struct {
		from, to int
		tone     Tone
	}
	var marks, errors []Mark
	taken := map[place]bool{}
	for _, m := range l.Marks {
		p := place{int(m.From * resolution), int(m.To * resolution), m.Tone}
		switch {
		case taken[p]:
		case m.Tone == Bad:
			errors = append(errors, m)
		default:
			marks = append(marks, m)
		}
		taken[p] = true
	}
	return append(marks, errors...)
}

// Width returns the mark's share of its lane.
func (m Mark) Width() float64 { return m.To - m.From }

// Dots returns the points to mark, which is none if they would crowd.
func (s Series) Dots() []Point {
	if len(s.Points) > 120 {
		return nil
	}
	return s.Points
}

// Line returns the series as SVG points in a box of 100 by 100.
func (s Series) Line() string {
	var line strings.Builder
	var last string
	for _, p := range s.Points {
		if point := fmt.Sprintf("%.1f,%.1f ", p.X*100, 100-p.Y*100); point != last {
			line.WriteString(point)
			last = point
		}
	}
	return line.String()
}

// Area returns [Series.Line] closed along the bottom.
func (s Series) Area() string {
	return fmt.Sprintf("%s%.1f,100 %.1f,100", s.Line(), s.Points[len(s.Points)-1].X*100, s.Points[0].X*100)
}
