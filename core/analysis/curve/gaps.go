package curve

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/stats"
)

// gap is a stretch of logged values that are not finite.
type gap struct {
	after    int     // how many finite points come before it
	x, lastX float64 // where it starts and ends
	length   int     // in values
	infinite bool    // any of them is
}

func (g gap) width() float64 { return max(0, g.lastX-g.x) }

// extendGaps adds a value that is not finite, which was logged after the given finite points.
func extendGaps(gaps []gap, finiteX []float64, x float64, infinite bool) []gap {
	if !stats.Finite(x) {
		return gaps
	}
	if len(gaps) == 0 || gaps[len(gaps)-1].after < len(finiteX) {
		return append(gaps, gap{after: len(finiteX), x: x, lastX: x, length: 1, infinite: infinite})
	}
	g := &gaps[len(gaps)-1]
	if g.after > 0 && g.x == finiteX[g.after-1] {
		g.x = x // the value beside it stood for that x
	}
	g.lastX, g.length, g.infinite = x, g.length+1, g.infinite || infinite
	return gaps
}

// meaningfulGaps leaves out those by which a program says that it had nothing to log. A gap at the end stays only if the run diverged.
func meaningfulGaps(gaps []gap, points int) []gap {
	var last []gap
	if n := len(gaps) - 1; n >= 0 && gaps[n].after == points {
		if gaps[n].infinite || gaps[n].length > usualGap(gaps[:n], points) {
			last = gaps[n:]
		}
		gaps = gaps[:n]
	}
	if len(gaps) > 3 && 4*len(gaps) > points {
		return last
	}
	return slices.Concat(gaps, last)
}

// usualGap returns how many NaNs in a row are no surprise after the given gaps: as many as always, or twice the most where they vary.
func usualGap(gaps []gap, points int) int {
	if points > 1 && len(gaps) > 0 && gaps[0].after == 0 {
		gaps = gaps[1:] // no episode had ended yet
	}
	if len(gaps) == 0 {
		return 0
	}
	lengths := collect.Map(gaps, func(g gap) int { return g.length })
	if slices.Min(lengths) == slices.Max(lengths) {
		return lengths[0]
	}
	return 2 * slices.Max(lengths)
}

// gapsBetween returns the x of the gaps that follow the points from start up to end.
func gapsBetween(gaps []gap, start, end int) (x []float64) {
	for _, g := range gaps {
		if g.after > start && g.after <= end {
			x = append(x, g.x)
		}
	}
	slices.Sort(x)
	return x
}

// DivergedAt returns the x from which the curve is not finite to its end.
func (c *Curve) DivergedAt() (x float64, diverged bool) {
	if len(c.Gaps) == 0 {
		return 0, false
	}
	x = c.Gaps[len(c.Gaps)-1]
	return x, c.IsEmpty() || x > c.Points.Last()
}

// IsEmpty reports whether the run diverged before its first finite value.
func (c *Curve) IsEmpty() bool { return len(c.Points.X) == 0 }

// neverFinite returns the curve of a run that logged the columns of another run's curve, but no finite value by the x at which that
// one had, or whose final score is not finite. It returns nil if the run is not such a one.
func neverFinite(run *logs.Run, like *Curve) *Curve {
	for _, sheet := range run.Sheets {
		c := &Curve{Curve: like.Curve, Sheet: sheet}
		c.X, c.Y = sheet.Find(like.X.Name), sheet.Find(like.Y.Name)
		if sheet.Final && like.Sheet.Final {
			c.X = like.X // a final score's is 0
		}
		if sheet.Final != like.Sheet.Final || c.X.Len() == 0 || c.Y == nil || run.Packed != nil && len(sheet.Curves) == 0 {
			continue
		}
		if x, _, gaps := c.finitePoints(); len(x) == 0 && len(gaps) == 1 && (sheet.Final || gaps[0].lastX > like.Points.First()) {
			c.Gaps, c.DivergedFor = []float64{gaps[0].x}, gaps[0].width()
			c.Summary = report.Series{
				Role: string(c.Role), X: c.X.Heading, Y: c.Y.Heading, Unit: c.UnitName(), FirstX: report.Number(gaps[0].x), LastX: report.Number(gaps[0].lastX),
				LastY: report.NotANumber, MinY: report.NotANumber, MaxY: report.NotANumber, MeanY: report.NotANumber,
			}
			return c
		}
	}
	return nil
}

// AddNeverFinite gives each run that has no curve those in which it diverged from the start.
func AddNeverFinite(runs []*logs.Run, curves [][]*Curve) {
	kinds, ofKind := collect.By(slices.Concat(curves...), func(c *Curve) string { return c.X.Key + "\x00" + c.Y.Key })
	for _, kind := range kinds {
		latest := slices.MaxFunc(ofKind[kind], func(a, b *Curve) int { return cmp.Compare(a.Points.First(), b.Points.First()) })
		for i, run := range runs {
			if len(curves[i]) > 0 && !curves[i][0].IsEmpty() {
				continue
			}
			if c := neverFinite(run, latest); c != nil {
				curves[i] = append(curves[i], c)
			}
		}
	}
}
