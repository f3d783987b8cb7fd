package runset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/stats"
)

// fewestTelling is how many points a curve needs to say what its task's returns look like, beyond their sign.
const fewestTelling = 5

// returnRange is where some returns of a run lie.
type returnRange struct {
	run       string
	low, high float64
}

// UnlikeTasks says why runs that name no task seem to be of several, or returns "". Runs on one task all start from about the
// return of random play, so their returns overlap, and the seeds of one group start alike.
func UnlikeTasks(runs []*Run) string {
	runs = collect.Filter(runs, func(run *Run) bool { return run.Task == "" && len(run.Returns.Points.Y) > 1 })
	below, above, apart := findSplit(collect.Map(runs, wholeRange), 1)
	runs = collect.Filter(runs, func(run *Run) bool { return len(run.Returns.Points.Y) >= fewestTelling })
	if oppositeSigns := below.high < 0 && above.low > 0; !oppositeSigns {
		below, above, apart = findSplit(collect.Map(runs, wholeRange), 1)
	}
	groups, inEach := collect.By(runs, ByGroup)
	for i := 0; i < len(groups) && !apart; i++ {
		below, above, apart = findSplit(collect.Map(inEach[groups[i]], startRange), 2)
	}
	if !apart {
		return ""
	}
	return fmt.Sprintf("no task was found, and the runs' returns do not look like one task's (%s, but %s), yet they are pooled", below, above)
}

func (r returnRange) String() string {
	return fmt.Sprintf("%s to %s in %s", phrase.Readable(stats.Round(r.low, 3)), phrase.Readable(stats.Round(r.high, 3)), r.run)
}

func wholeRange(run *Run) returnRange {
	return returnRange{run.Name, float64(run.Returns.Summary.MinY), float64(run.Returns.Summary.MaxY)}
}

func startRange(run *Run) returnRange {
	y := run.Returns.Points.Y
	y = y[:max(2, len(y)/20)]
	return returnRange{"the start of " + run.Name, slices.Min(y), slices.Max(y)}
}

// findSplit finds ranges on the two sides of a wide stretch in which none lies, with at least so many on each side.
func findSplit(ranges []returnRange, fewest int) (below, above returnRange, found bool) {
	slices.SortStableFunc(ranges, func(a, b returnRange) int { return cmp.Compare(a.low, b.low) })
	for i, r := range ranges {
		wide := r.low-below.high > max(math.Abs(r.low), math.Abs(below.high))/2
		if wide && i >= fewest && len(ranges)-i >= fewest {
			return below, r, true
		}
		if i == 0 || r.high > below.high {
			below = r
		}
	}
	return below, above, false
}

// RoleNames says in a sentence where returns come from.
var RoleNames = map[logs.Role]string{logs.Train: "training", logs.Eval: "evaluation"}

// CompareCurves warns where the curves of one task are not alike.
func CompareCurves(remarks *report.Remarks, task string, runs []*Run) {
	runs = collect.Filter(runs, func(run *Run) bool { return !run.Returns.Sheet.Final })
	if task == "" {
		if doubt := UnlikeTasks(runs); doubt != "" {
			remarks.Warn("", 0, "%s; name the tasks (--task-by)", doubt)
		}
	}
	// differ describes the runs that have each value of a property, if there are several values.
	differ := func(property func(*curve.Curve) string) string {
		values, having := collect.By(runs, func(run *Run) string { return property(run.Returns) })
		values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
		if len(values) < 2 {
			return ""
		}
		return strings.Join(collect.Map(values, func(v string) string {
			return fmt.Sprintf("%s in %s (such as %s)", v, phrase.Count(len(having[v]), "run"), having[v][0].Name)
		}), ", ")
	}
	if units := differ(func(c *curve.Curve) string { return c.Unit }); units != "" {
		remarks.Warn("", 0, "the runs%s count x in different units: %s; they are drawn apart and scored at separate budgets", phrase.OnTask(task), units)
	}
	if mixed := differ(func(c *curve.Curve) string { return RoleNames[c.Role] }); mixed != "" {
		remarks.Warn("", 0, "the runs%s mix returns from %s", phrase.OnTask(task), mixed)
	}
	kinds := map[logs.Kind]string{logs.Episode: "single episodes", logs.Lagging: "a trailing mean"}
	if mixed := differ(func(c *curve.Curve) string { return kinds[c.PointKind()] }); mixed != "" {
		remarks.Warn("", 0, "the runs%s mix %s; a trailing mean lags, so average the episodes too (--episode-mean 100)", phrase.OnTask(task), mixed)
	}
}
