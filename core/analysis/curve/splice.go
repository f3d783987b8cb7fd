package curve

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/stats"
)

// splice puts a curve together from stretches whose x rises, as a run that was stopped and started again leaves them.
//
// A fall to a step inside the run is a resume, and the newer points win. A fall to the start is a
// restarted counter, and the second part follows the first.
type splice struct {
	*Curve
	start, last float64 // the first x since the counter started, and the latest, as logged
	offset      float64
}

// startsOver reports whether a counter that began at start has gone back there in falling from one value to another.
func startsOver(start, from, to float64) bool { return to <= start+(from-start)/100 }

// add appends a stretch, and returns how many older points it replaces.
func (s *splice) add(part stats.Curve, gaps, restarts []float64) (replaced int) {
	if first := part.First(); s.Points.X == nil {
		s.start = first
	} else {
		switch {
		case first >= s.last:
		case startsOver(s.start, s.last, first):
			s.offset, s.start = s.Points.Last()-min(first, 0), first
		default:
			keep := sort.SearchFloat64s(s.Points.X, first+s.offset)
			replaced = len(s.Points.X) - keep
			s.Points = stats.Curve{X: s.Points.X[:keep], Y: s.Points.Y[:keep]}
		}
		s.Gaps = s.Gaps[:sort.SearchFloat64s(s.Gaps, first+s.offset)]
		s.Restarts = s.Restarts[:sort.SearchFloat64s(s.Restarts, first+s.offset)]
		restarts = append([]float64{first}, restarts...)
	}
	floor := math.Inf(-1) // which only rounding could pass
	if len(s.Points.X) > 0 {
		floor = s.Points.Last()
	}
	shifted := func(x []float64) []float64 {
		return collect.Map(x, func(x float64) float64 { return max(x+s.offset, floor) })
	}
	s.Points = stats.Curve{X: append(s.Points.X, shifted(part.X)...), Y: append(s.Points.Y, part.Y...)}
	s.Gaps = append(s.Gaps, shifted(gaps)...)
	s.Restarts = append(s.Restarts, shifted(restarts)...)
	s.last = part.Last()
	return replaced
}

// addNeverFinite appends a part with no finite value. The curve diverges there, unless it has already.
func (s *splice) addNeverFinite(part *Curve) {
	from := max(part.Gaps[0]+s.offset, math.Nextafter(s.Points.Last(), math.Inf(1)))
	if at, diverged := s.DivergedAt(); diverged {
		s.DivergedFor = max(s.DivergedFor, from+part.DivergedFor-at)
		return
	}
	s.Gaps, s.DivergedFor = append(s.Gaps, from), part.DivergedFor
}

// Join returns the curves as one, passing over those that are nil or count x in another unit.
func Join(parts []*Curve) *Curve {
	first := cmp.Or(parts...)
	parts = collect.Filter(parts, func(c *Curve) bool { return c != nil && c.Unit == first.Unit })
	if len(parts) < 2 || !slices.ContainsFunc(parts, func(c *Curve) bool { return !c.IsEmpty() }) {
		return first
	}
	s := splice{Curve: &Curve{Curve: first.Curve, Sheet: first.Sheet}}
	for _, part := range parts {
		if !part.IsEmpty() {
			s.add(part.Points, part.Gaps, part.Restarts)
			s.DivergedFor = part.DivergedFor
		} else if !s.IsEmpty() {
			s.addNeverFinite(part)
		}
	}
	s.summarise(s.Points.First(), s.Points.Last())
	return s.Curve
}

// IsLike reports whether two curves could be parts of one.
func (c *Curve) IsLike(other *Curve) bool { return c.Role == other.Role && c.Unit == other.Unit }
