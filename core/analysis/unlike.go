package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
)

// fewestTelling is how many points a curve needs to say what its task's returns look like, beyond their sign.
const fewestTelling = 5

// returnRange is where some returns of a run lie.
type returnRange struct {
	run       string
	low, high float64
}

// unlikeTasks says why runs that name no task seem to be of several, or returns "". Runs on one task all start from about the
// return of random play, so their returns overlap, and the seeds of one group start alike.
func unlikeTasks(members []*member) string {
	members = those(members, func(m *member) bool { return m.Task == "" && len(m.used.points.Y) > 1 })
	below, above, apart := findSplit(collect(members, wholeRange), 1)
	members = those(members, func(m *member) bool { return len(m.used.points.Y) >= fewestTelling })
	if oppositeSigns := below.high < 0 && above.low > 0; !oppositeSigns {
		below, above, apart = findSplit(collect(members, wholeRange), 1)
	}
	groups, inEach := by(members, byGroup)
	for i := 0; i < len(groups) && !apart; i++ {
		below, above, apart = findSplit(collect(inEach[groups[i]], startRange), 2)
	}
	if !apart {
		return ""
	}
	return fmt.Sprintf("no task was found, and the runs' returns do not look like one task's (%s, but %s), yet they are pooled", below, above)
}

func (r returnRange) String() string {
	return fmt.Sprintf("%s to %s in %s", readable(stats.Round(r.low, 3)), readable(stats.Round(r.high, 3)), r.run)
}

func wholeRange(m *member) returnRange {
	return returnRange{m.Name, float64(m.used.summary.MinY), float64(m.used.summary.MaxY)}
}

func startRange(m *member) returnRange {
	y := m.used.points.Y
	y = y[:max(2, len(y)/20)]
	return returnRange{"the start of " + m.Name, slices.Min(y), slices.Max(y)}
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
