package curve

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// ReturnLabel is "return", unless all the curves come from one column that holds something else.
func ReturnLabel(curves []*Curve) string {
	name := curves[0].Y.Name
	if logs.IsReturn(name) || strings.HasPrefix(name, "(") || slices.ContainsFunc(curves, func(c *Curve) bool { return c.Y.Name != name }) {
		return "return"
	}
	return name
}

// UnitLabel names the unit that some curves share. They count the environment's steps only if that is known of all.
func UnitLabel(curves []*Curve) string {
	return curves[max(0, slices.IndexFunc(curves, func(c *Curve) bool { return c.Assumed }))].UnitName()
}

// Span returns the lowest and highest x of the curves. On a log scale it passes over those that are not positive.
func Span(curves []*Curve, log bool) (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	for _, c := range curves {
		first := 0
		if log {
			first = sort.SearchFloat64s(c.Points.X, math.SmallestNonzeroFloat64)
		}
		if first < len(c.Points.X) {
			from, to = min(from, c.Points.X[first]), max(to, c.Points.Last())
		}
		if len(c.Gaps) > 0 {
			to = max(to, c.Gaps[len(c.Gaps)-1])
		}
	}
	return from, to
}

// ShareX gives curves with equal x the same slice, by which drawing knows that they need no alignment.
func ShareX(curves []*Curve) {
	seen := map[[3]float64][]float64{}
	for _, c := range curves {
		if c == nil {
			continue
		}
		if outline := [3]float64{float64(len(c.Points.X)), c.Points.First(), c.Points.Last()}; slices.Equal(seen[outline], c.Points.X) {
			c.Points.X = seen[outline]
		} else if seen[outline] == nil {
			seen[outline] = c.Points.X
		}
	}
}
