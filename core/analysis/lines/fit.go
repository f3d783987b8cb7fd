package lines

import (
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// Fit gives the figure's y axis the ends that it lacks, and marks where lines leave it. With clip, the ends
// leave out outliers. On a log axis it also takes out the points that have no place there.
func Fit(figure *chart.Figure, f Frame, clip bool) {
	dropUnplaceable(figure)
	low, high := extent(figure, f, clip)
	y := &figure.Y
	switch {
	case y.Min != nil && y.Max == nil:
		_, high = roundOut(*y.Min, max(high, *y.Min), y.Log)
	case y.Min == nil && y.Max != nil:
		low, _ = roundOut(min(low, *y.Max), *y.Max, y.Log)
	case y.Log:
		low, high = roundOut(low, high, true)
	default:
		low, high = roundOut(low, high+(high/200-low/200), false) // a line that stays at a round maximum would be cut in half
	}
	if y.Min == nil {
		y.Min = &low
	}
	if y.Max == nil {
		y.Max = &high
	}
	for i := range figure.Lines {
		line := &figure.Lines[i]
		for j := range line.Marks {
			line.Marks[j].Y = min(max(line.Marks[j].Y, *y.Min), *y.Max)
		}
		for j := range line.Low {
			if y.Log && line.Low[j] <= 0 {
				line.Low[j], line.High[j] = *y.Min, max(line.High[j], *y.Min)
			}
		}
		line.Marks = slices.Concat(line.Marks,
			departures(line, f, chart.Mark{Kind: chart.Above, Y: *y.Max}, 1), departures(line, f, chart.Mark{Kind: chart.Below, Y: *y.Min}, -1))
	}
}

// series calls each for the line's values, its raw values and its members'.
func series(line *chart.Line, each func(x, y []float64)) {
	each(line.X, line.Y)
	each(line.X, line.Raw)
	for _, m := range line.Members {
		each(m.X, m.Y)
	}
}

func dropUnplaceable(figure *chart.Figure) {
	for i := 0; i < len(figure.Lines) && (figure.X.Log || figure.Y.Log); i++ {
		line := &figure.Lines[i]
		series(line, func(x, y []float64) {
			for j := range y {
				if figure.Y.Log && y[j] <= 0 || figure.X.Log && x[j] <= 0 {
					y[j] = math.NaN()
				}
			}
		})
		for j := range line.Low {
			if figure.X.Log && line.X[j] <= 0 {
				line.Low[j], line.High[j] = math.NaN(), math.NaN()
			}
		}
	}
}

// extent returns the lowest and highest value in the frame. Where runs have ended, the few that are
// left can give an interval far wider than the data, so a band counts only where it has most of its runs.
func extent(figure *chart.Figure, f Frame, clip bool) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	var values []float64
	see := func(v float64) {
		if v-v != 0 || figure.Y.Log && v <= 0 {
			return
		}
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		if clip {
			values = append(values, v)
		}
	}
	for i := range figure.Lines {
		line := &figure.Lines[i]
		series(line, func(x, y []float64) {
			for j, v := range y {
				// A line that crosses the frame with no point in it is seen by its neighbours.
				if f.holds(x[j]) || j > 0 && x[j-1] < f[0] && x[j] > f[0] || j+1 < len(x) && x[j] < f[0] && x[j+1] > f[len(f)-1] {
					see(v)
				}
			}
		})
		for j := range line.Low {
			if f.holds(line.X[j]) && (line.Counts == nil || line.Counts[j] >= min(line.Runs, 4)) {
				see(line.Low[j])
				see(line.High[j])
			}
		}
	}
	if len(values) > 0 {
		// TensorBoard's rule, with room on each side so that the top of a rising curve is no outlier.
		from, to := stats.Quantile(values, 0.05), stats.Quantile(values, 0.95)
		low, high = max(low, from-(to-from)/4), min(high, to+(to-from)/4)
	}
	for _, rule := range figure.Rules {
		if !rule.Vertical {
			see(rule.At)
		}
	}
	if low > high {
		return 1, 1
	}
	return low, high
}

// roundOut returns round numbers that span low and high, and are apart.
func roundOut(low, high float64, log bool) (from, to float64) {
	low, high = max(low, -1e300), min(high, 1e300)
	if room := math.Abs(high); high-low <= 1e-9*room+1e-290 {
		if room < 1e-280 {
			room = 10
		}
		low, high = low-room/10, high+room/10
	}
	if log {
		return leadingDigit(max(low, 1e-300), math.Floor), leadingDigit(max(high, 2e-300), math.Ceil)
	}
	steps := stats.RoundSteps(low, high, 8)
	if len(steps) > 2 && steps[1] <= low {
		steps = steps[1:]
	}
	return min(steps[0], low), max(steps[len(steps)-1], high)
}

// leadingDigit rounds a positive number to one significant digit.
func leadingDigit(v float64, round func(float64) float64) float64 {
	text := strconv.FormatFloat(v, 'e', 11, 64)
	mantissa, _ := strconv.ParseFloat(text[:13], 64)
	v, _ = strconv.ParseFloat(strconv.Itoa(int(round(mantissa)))+text[13:], 64)
	return v
}

// departures marks where the line is furthest beyond an edge, once in each stretch of three marks' width.
func departures(line *chart.Line, f Frame, edge chart.Mark, sign float64) (marks []chart.Mark) {
	var furthest []float64
	for i, x := range line.X {
		v := line.Y[i]
		if line.Raw != nil && sign*line.Raw[i] > sign*v {
			v = line.Raw[i]
		}
		if !(sign*v > sign*edge.Y) || !f.holds(x) {
			continue
		}
		edge.X = x
		if last := len(marks) - 1; last < 0 || f.stretch(marks[last].X)/3 != f.stretch(x)/3 {
			marks = append(marks, edge)
			furthest = append(furthest, v)
		} else if sign*v > sign*furthest[last] {
			marks[last], furthest[last] = edge, v
		}
	}
	for i, v := range furthest {
		marks[i].Note = "off the scale, at " + strconv.FormatFloat(v, 'g', 4, 64)
	}
	return marks
}
