package stats

import (
	"cmp"
	"slices"
	"sort"

	"github.com/rollscope/rollscope/core/internal/work"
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
	r := newResample(scores)
	// Resampled means stay near the order of the true ones, in which the median is quickest to find.
	means, order := make([]float64, len(scores)), make([]int, len(scores))
	for task := range order {
		means[task], order[task] = r.taskMean(task), task
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	e, err := bootstrap(4, reps, tick, func(values []float64) {
		sum := 0.0
		for i, task := range order {
			means[i] = r.taskMean(task)
			sum += means[i]
		}
		values[0], values[1], values[2], values[3] = Quantile(means, 0.5), r.iqm(), sum/float64(len(means)), r.gap()
	}, r)
	if err != nil {
		return Aggregates{}, err
	}
	return Aggregates{e[0], e[1], e[2], e[3]}, nil
}

func (r *resample) taskMean(task int) float64 {
	sum := 0.0
	for _, rank := range r.ranks[task] {
		sum += float64(r.counts[rank]) * r.sorted[rank]
	}
	return sum / float64(len(r.ranks[task]))
}

func (r *resample) iqm() float64 {
	n := int32(len(r.sorted))
	low, high := n/4, n-n/4
	sum, seen, before := 0.0, int32(0), low
	for i, count := range r.counts {
		seen += count
		upTo := min(max(seen, low), high)
		sum += float64(upTo-before) * r.sorted[i]
		if before = upTo; seen >= high {
			break
		}
	}
	return sum / float64(high-low)
}

func (r *resample) gap() float64 {
	sum := 0.0
	for i, score := range r.sorted {
		if score >= 1 {
			break
		}
		sum += float64(r.counts[i]) * (1 - score)
	}
	return sum / float64(len(r.sorted))
}

// IQM returns the interquartile mean alone.
func IQM(scores Scores, reps int, tick work.Tick) (Estimate, error) {
	r := newResample(scores)
	return single(bootstrap(1, reps, tick, func(values []float64) { values[0] = r.iqm() }, r))
}

// Mean returns the mean of the runs of one task.
func Mean(runs []float64, reps int, tick work.Tick) (Estimate, error) {
	r := newResample(Scores{runs})
	return single(bootstrap(1, reps, tick, func(values []float64) { values[0] = r.taskMean(0) }, r))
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
	for task, ranks := range rx.ranks {
		rivals := ry.ranks[task]
		for _, rank := range ranks {
			below[rank] = sort.Search(len(rivals), func(i int) bool { return ry.sorted[rivals[i]] >= rx.sorted[rank] })
			notAbove[rank] = sort.Search(len(rivals), func(i int) bool { return ry.sorted[rivals[i]] > rx.sorted[rank] })
		}
	}
	drawnBelow := make([]int, len(ry.sorted)+1)
	return single(bootstrap(1, reps, tick, func(values []float64) {
		sum := 0.0
		for task, ranks := range rx.ranks {
			for i, rank := range ry.ranks[task] {
				drawnBelow[i+1] = drawnBelow[i] + int(ry.counts[rank])
			}
			halfWins := 0
			for _, rank := range ranks {
				halfWins += int(rx.counts[rank]) * (drawnBelow[below[rank]] + drawnBelow[notAbove[rank]])
			}
			sum += float64(halfWins) / float64(2*len(ranks)*len(ry.ranks[task]))
		}
		values[0] = sum / float64(len(x))
	}, rx, ry))
}
