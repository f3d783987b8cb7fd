package stats

import (
	"cmp"
	"slices"
	"sort"

	"github.com/rollscope/rollscope/core/work"
)

// Aggregates are the four summaries of a table of scores.
type Aggregates struct {
	Median        Estimate // over tasks, of each task's mean over runs
	IQM           Estimate // the mean of all n scores without the lowest and highest ⌊n/4⌋
	Mean          Estimate // over tasks, of each task's mean over runs
	OptimalityGap Estimate // 1 − the mean of min(score, 1)
}

// Aggregate returns the aggregates with their intervals.
func Aggregate(scores Scores, reps int, tick work.Tick) (Aggregates, error) {
	// Resampled means stay near the order of the true ones, in which the median is quickest to find.
	scores = slices.SortedStableFunc(slices.Values(scores), func(a, b []float64) int { return cmp.Compare(Average(a), Average(b)) })
	r := newResample(scores)
	e, err := bootstrap(4, reps, tick, func(values []float64) {
		values[1], values[2], values[3] = r.iqm(), Average(r.means), r.gap()
		values[0] = Quantile(r.means, 0.5)
	}, r)
	if err != nil {
		return Aggregates{}, err
	}
	return Aggregates{e[0], e[1], e[2], e[3]}, nil
}

// weighted sums the drawn scores among sorted[from:to], and counts them. Four sums run side by side.
func (r *resample) weighted(from, to int) (sum float64, count int32) {
	counts, scores := r.counts[from:to], r.sorted[from:to]
	var b, c, d float64
	for ; len(counts) >= 4 && len(scores) >= 4; counts, scores = counts[4:], scores[4:] {
		sum += float64(counts[0]) * scores[0]
		b += float64(counts[1]) * scores[1]
		c += float64(counts[2]) * scores[2]
		d += float64(counts[3]) * scores[3]
		count += counts[0] + counts[1] + counts[2] + counts[3]
	}
	for i, n := range counts {
		sum, count = sum+float64(n)*scores[i], count+n
	}
	return sum + b + c + d, count
}

func (r *resample) iqm() float64 {
	n := int32(len(r.sorted))
	// Walk in from each end to the score within whose draws the cut falls.
	low, high, below, above := 0, len(r.sorted)-1, int32(0), int32(0)
	for ; below+r.counts[low] <= n/4; low++ {
		below += r.counts[low]
	}
	for ; above+r.counts[high] <= n/4; high-- {
		above += r.counts[high]
	}
	if low == high {
		return r.sorted[low]
	}
	sum, _ := r.weighted(low+1, high)
	sum += float64(below+r.counts[low]-n/4)*r.sorted[low] + float64(above+r.counts[high]-n/4)*r.sorted[high]
	return sum / float64(n-n/4*2)
}

func (r *resample) gap() float64 {
	sum, count := r.weighted(0, r.belowOne)
	return (float64(count) - sum) / float64(len(r.sorted))
}

// IQM returns the interquartile mean alone.
func IQM(scores Scores, reps int, tick work.Tick) (Estimate, error) {
	r := newResample(scores)
	return single(bootstrap(1, reps, tick, func(values []float64) { values[0] = r.iqm() }, r))
}

func single(estimates []Estimate, err error) (Estimate, error) {
	if err != nil {
		return Estimate{}, err
	}
	return estimates[0], nil
}

// Profile returns, for each of the rising thresholds, the share of all scores strictly above it.
func Profile(scores Scores, thresholds []float64, reps int, tick work.Tick) ([]Estimate, error) {
	r := newResample(scores)
	return bootstrap(len(thresholds), reps, tick, func(values []float64) {
		n, i := len(r.sorted), 0
		above := int32(n)
		for j, threshold := range thresholds {
			for ; i < n && r.sorted[i] <= threshold; i++ {
				above -= r.counts[i]
			}
			values[j] = float64(above) / float64(n)
		}
	}, r)
}

// Improvement returns the probability that a run of x beats a run of y, a tie counting one half,
// averaged over tasks. Both must hold the same tasks in the same order.
func Improvement(x, y Scores, reps int, tick work.Tick) (Estimate, error) {
	rx, ry := newResample(x), newResample(y)
	// For each run of x: how many runs of y on its task are below it, and how many are not above it.
	below, notAbove := make([]int, len(rx.sorted)), make([]int, len(rx.sorted))
	for task, runs := range rx.tasks {
		rivals := ry.tasks[task]
		for _, run := range runs {
			below[run.rank] = sort.Search(len(rivals), func(i int) bool { return rivals[i].score >= run.score })
			notAbove[run.rank] = sort.Search(len(rivals), func(i int) bool { return rivals[i].score > run.score })
		}
	}
	drawnBelow := make([]int, len(ry.sorted)+1)
	return single(bootstrap(1, reps, tick, func(values []float64) {
		sum := 0.0
		for task, runs := range rx.tasks {
			for i, rival := range ry.tasks[task] {
				drawnBelow[i+1] = drawnBelow[i] + int(ry.counts[rival.rank])
			}
			halfWins := 0
			for _, run := range runs {
				halfWins += int(rx.counts[run.rank]) * (drawnBelow[below[run.rank]] + drawnBelow[notAbove[run.rank]])
			}
			sum += float64(halfWins) / float64(2*len(runs)*len(ry.tasks[task]))
		}
		values[0] = sum / float64(len(x))
	}, rx, ry))
}
