package corpus

import (
	"math"
	"math/rand/v2"
)

// quantiles describes a distribution by its minimum, p10, p50, p90, p99 and maximum.
type quantiles [6]float64

// From 626 public rollouts. Sizes are bytes of text, without the record around it. Calls per turn
// sit a little below the measured 4, 18 and 45, since interpolating those overshoots the mean of 7.
var (
	turnsPerSession = quantiles{1, 1, 3, 12, 37, 63}
	callsPerTurn    = quantiles{0, 0, 3.8, 15, 40, 150}
	promptBytes     = quantiles{2, 21, 72, 372, 10471, 66360}
	outputBytes     = quantiles{0, 120, 1700, 16000, 42000, 64000}
	reasoningBytes  = quantiles{700, 900, 1300, 3600, 10000, 40000}
	replyBytes      = quantiles{20, 80, 250, 1200, 3000, 15000}
	patchBytes      = quantiles{60, 200, 800, 2700, 11000, 44000}
)

// draw returns a value, interpolating geometrically between the quantiles.
func (q quantiles) draw(rng *rand.Rand) int {
	ranks := quantiles{0, 0.1, 0.5, 0.9, 0.99, 1}
	p, i := rng.Float64(), 1
	for p > ranks[i] {
		i++
	}
	low, high := q[i-1]+1, q[i]+1
	return int(math.Round(low*math.Pow(high/low, (p-ranks[i-1])/(ranks[i]-ranks[i-1])))) - 1
}
