package lines

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// markPixels is the width of a mark. Marks of one kind that are closer become one.
const markPixels = 10

func marks(line chart.Line, runs []*curve.Curve, f Frame) (all []chart.Mark) {
	var gaps, restarts, divergences []chart.Mark
	var ends []float64
	for _, run := range runs {
		inner := run.Gaps
		if last := len(inner) - 1; run.Worst != nil {
			inner = inner[:last]
			for _, x := range f.sparse(run.Gaps[last:], 1) {
				divergences = append(divergences, chart.Mark{Kind: chart.Diverged, X: x, Note: run.RunName + " diverged"})
			}
		} else {
			ends = append(ends, run.Points.Last())
		}
		for _, x := range f.sparse(inner, markPixels) {
			gaps = append(gaps, chart.Mark{Kind: chart.Gap, X: x, Note: run.RunName + " logged a value that is not finite"})
		}
		for _, x := range f.sparse(run.Restarts, markPixels) {
			restarts = append(restarts, chart.Mark{Kind: chart.Restart, X: x, Note: run.RunName + " was restarted"})
		}
	}
	for _, m := range slices.Concat(f.spaced(gaps), f.spaced(divergences), f.spaced(restarts), drops(ends, len(runs), f)) {
		m.Y = heightNear(line, m.X)
		if !math.IsNaN(m.Y) {
			all = append(all, m)
		}
	}
	return all
}

// spaced keeps the first of the marks that would overlap.
func (f Frame) spaced(marks []chart.Mark) []chart.Mark {
	slices.SortStableFunc(marks, func(a, b chart.Mark) int { return cmp.Compare(a.X, b.X) })
	return slices.CompactFunc(marks, func(a, b chart.Mark) bool { return f.stretch(a.X) == f.stretch(b.X) })
}

func (f Frame) stretch(x float64) int {
	pixel, _ := slices.BinarySearch(f, x)
	return max(0, pixel-1) / markPixels
}

// drops marks where some of n runs end before the longest does.
func drops(ends []float64, n int, f Frame) (marks []chart.Mark) {
	if len(ends) == 0 {
		return nil
	}
	slices.Sort(ends)
	longest := ends[len(ends)-1]
	for i := 0; ends[i] < longest; {
		start := i
		for ends[i] < longest && f.holds(ends[i]) == f.holds(ends[start]) && f.stretch(ends[i]) == f.stretch(ends[start]) {
			i++
		}
		if f.holds(ends[start]) {
			marks = append(marks, chart.Mark{Kind: chart.Drop, X: ends[start], Note: fmt.Sprintf("n falls from %d to %d", n-start, n-i)})
		}
	}
	return marks
}

// heightNear returns the line's last finite value up to x, or else its first after, or NaN.
func heightNear(line chart.Line, x float64) float64 {
	after, _ := slices.BinarySearch(line.X, math.Nextafter(x, math.Inf(1)))
	for _, y := range slices.Backward(line.Y[:after]) {
		if stats.Finite(y) {
			return y
		}
	}
	if i := slices.IndexFunc(line.Y, stats.Finite); i >= 0 {
		return line.Y[i]
	}
	return math.NaN()
}
