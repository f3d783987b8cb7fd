package lesson

import (
	"math"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// payload is a link's stored form. It holds the first measure of the curve, as the gaps between points and their heights,
// which compress to a third of the points' own size.
type payload struct {
	shared
	Gaps    []int64      `json:"gaps,omitempty"`
	Heights demo.Numbers `json:"heights,omitempty"`
	// Claimed holds, by key, the heights of the further measures that the lesson's claims test.
	Claimed map[string]demo.Numbers `json:"claimed,omitempty"`
}

func (p *payload) pack(points []point, f *file) {
	x := int64(0)
	for _, point := range points {
		p.Gaps = append(p.Gaps, point.X-x)
		x = point.X
	}
	heights := func(column int) (y demo.Numbers) {
		for _, point := range points {
			y = append(y, float32(significant(point.at(column), 4)))
		}
		return y
	}
	p.Heights, p.Claimed = heights(0), map[string]demo.Numbers{}
	for _, column := range f.claimed() {
		p.Claimed[f.Measures[column].Key] = heights(column)
	}
}

// unpack gives NaN for the measures that the link does not hold.
func (p *payload) unpack(f *file) []point {
	points, x := make([]point, len(p.Gaps)), int64(0)
	for i, gap := range p.Gaps {
		x += gap
		points[i] = point{x, demo.Numbers{p.Heights[i]}}
		for _, m := range f.Measures[1:] {
			y := float32(math.NaN())
			if heights := p.Claimed[m.Key]; i < len(heights) {
				y = heights[i]
			}
			points[i].Y = append(points[i].Y, y)
		}
	}
	return points
}
