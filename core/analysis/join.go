package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/rollscope/rollscope/core/stats"
)

// splice puts a curve together from stretches whose x rises, as a run that was stopped and started again leaves them.
//
// A fall to a step inside the run is a resume, and the newer points win. A fall to the start is a
// restarted counter, and the second part follows the first.
type splice struct {
	*curve
	start, last float64 // the first x since the counter started, and the latest, as logged
	offset      float64
}

// startsOver reports whether a counter that began at start has gone back there in falling from one value to another.
func startsOver(start, from, to float64) bool { return to <= start+(from-start)/100 }

// add appends a stretch, and returns how many older points it replaces.
func (s *splice) add(part stats.Curve, gaps, restarts []float64) (replaced int) {
	if first := part.First(); s.points.X == nil {
		s.start = first
	} else {
		switch {
		case first >= s.last:
		case startsOver(s.start, s.last, first):
			s.offset, s.start = s.points.Last()-min(first, 0), first
		default:
			keep := sort.SearchFloat64s(s.points.X, first+s.offset)
			replaced, s.points = len(s.points.X)-keep, stats.Curve{X: s.points.X[:keep], Y: s.points.Y[:keep]}
		}
		s.gaps, s.restarts = s.gaps[:sort.SearchFloat64s(s.gaps, first+s.offset)], s.restarts[:sort.SearchFloat64s(s.restarts, first+s.offset)]
		restarts = append([]float64{first}, restarts...)
	}
	floor := math.Inf(-1) // which only rounding could pass
	if len(s.points.X) > 0 {
		floor = s.points.Last()
	}
	shifted := func(x []float64) []float64 {
		return collect(x, func(x float64) float64 { return max(x+s.offset, floor) })
	}
	s.points = stats.Curve{X: append(s.points.X, shifted(part.X)...), Y: append(s.points.Y, part.Y...)}
	s.gaps, s.restarts, s.last = append(s.gaps, shifted(gaps)...), append(s.restarts, shifted(restarts)...), part.Last()
	return replaced
}

// joinCurves returns the curves as one, passing over those that are nil or count x in another unit.
func joinCurves(parts []*curve) *curve {
	first := cmp.Or(parts...)
	parts = those(parts, func(c *curve) bool { return c != nil && c.Unit == first.Unit })
	if len(parts) < 2 || !slices.ContainsFunc(parts, func(c *curve) bool { return !c.isEmpty() }) {
		return first
	}
	s := splice{curve: &curve{Curve: first.Curve, sheet: first.sheet}}
	for _, part := range parts {
		if !part.isEmpty() {
			s.add(part.points, part.gaps, part.restarts)
		} else if !s.isEmpty() {
			s.gaps = append(s.gaps, max(part.gaps[0]+s.offset, math.Nextafter(s.points.Last(), math.Inf(1))))
			slices.Sort(s.gaps)
		}
	}
	s.summarise(s.points.First(), s.points.Last())
	return s.curve
}

// join replaces the parts of each joined run by one member.
func (a *analyser) join() {
	if len(a.options.Joined) == 0 {
		return
	}
	all := slices.Concat(a.members, a.bare)
	names, wholes := newNameIndex(collect(all, nameOf)), map[*member]*member{}
	for _, listed := range a.options.Joined {
		var parts []*member
		for _, i := range names.all(listed) {
			if _, taken := wholes[all[i]]; !taken && !slices.Contains(parts, all[i]) {
				parts = append(parts, all[i])
			}
		}
		if len(parts) < len(listed) {
			a.warn("", 0, "the view joins %s, but only %d of them are among the runs", some(listed), len(parts))
		}
		if len(parts) < 2 {
			continue
		}
		for _, part := range parts {
			wholes[part] = nil
		}
		wholes[parts[0]] = joinMembers(parts)
	}
	a.members, a.bare = nil, nil
	for _, m := range all {
		if whole, joined := wholes[m]; joined {
			m = whole
		}
		if m != nil && m.curves == nil {
			a.bare = append(a.bare, m)
		} else if m != nil {
			a.members = append(a.members, m)
		}
	}
}

// joinMembers has a curve for each role that any part has.
func joinMembers(parts []*member) *member {
	whole := *parts[0]
	whole.parts, whole.curves, whole.Series = parts, nil, nil
	for _, part := range parts {
		for i, c := range part.curves {
			if slices.ContainsFunc(whole.curves, c.isLike) {
				continue
			}
			joined := *joinCurves(collect(parts, func(m *member) *curve { return cmp.Or(those(m.curves, c.isLike)...) }))
			joined.summary.File = part.Series[i].File
			whole.curves, whole.Series = append(whole.curves, &joined), append(whole.Series, joined.summary)
		}
	}
	return &whole
}

func (c *curve) isLike(other *curve) bool { return c.Role == other.Role && c.Unit == other.Unit }

// joinable finds chains of runs of one algorithm, task and seed in which each starts late, and about where the last one ends.
func joinable(runs []*member) [][]string {
	chains := [][]string{}
	seeds, ofSeed := by(those(runs, func(m *member) bool {
		return m.used != nil && !m.used.isEmpty() && !m.used.sheet.Final && m.parts == nil
	}), func(m *member) string {
		return fmt.Sprintf("%s\x00%s\x00%s", m.Algorithm, m.Task, keyOf(m.Seed))
	})
	for _, seed := range seeds {
		members := ofSeed[seed]
		slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(a.used.points.First(), b.used.points.First()) })
		var open [][]*member
		for _, m := range members {
			best, closest := -1, -1
			for i, chain := range open {
				if last := chain[len(chain)-1]; m.continues(last) && likeness(m, last) > closest {
					best, closest = i, likeness(m, last)
				}
			}
			if best < 0 {
				open = append(open, []*member{m})
			} else {
				open[best] = append(open[best], m)
			}
		}
		for _, chain := range open {
			if len(chain) > 1 {
				chains = append(chains, collect(chain, nameOf))
			}
		}
	}
	return chains
}

// continues reports whether a run starts in the second half of another, or just after its end, and goes further.
func (m *member) continues(earlier *member) bool {
	a, b := earlier.used.points, m.used.points
	length := a.Last() - a.First()
	return m.used.isLike(earlier.used) && (m.Seed != nil || m.Group == earlier.Group) && length > 0 && b.Last() > a.Last() &&
		b.First() > a.First()+length/2 && b.First() <= a.Last()+max(length/20, 2*length/float64(len(a.X)-1))
}

// likeness is highest for runs of one group, and then for those whose names start alike.
func likeness(a, b *member) (n int) {
	for n < min(len(a.Name), len(b.Name)) && a.Name[n] == b.Name[n] {
		n++
	}
	if a.Group == b.Group {
		n += 1 << 20
	}
	return n
}
