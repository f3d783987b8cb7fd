package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/work"
)

// Confidence is the level of every interval.
const Confidence = 0.95

// Scores holds the finite score of each run on each task. No task may be empty.
type Scores [][]float64

// Estimate is a statistic with its interval. Low and High are NaN where no task has a second run.
type Estimate struct{ Point, Low, High float64 }

// generator is SplitMix64 (Steele, Lea and Flood, 2014). Every bootstrap starts it from the same
// state, so that an interval depends on nothing but its scores.
type generator uint64

func (g *generator) next() uint64 {
	*g += 0x9e3779b97f4a7c15
	z := uint64(*g)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// resample is a table of scores with the number of times that each has been drawn. Statistics read
// the counts in the order of the scores, so the table is sorted once and not once per repetition.
type resample struct {
	sorted   []float64 // all scores, rising
	counts   []int32   // beside sorted
	tasks    [][]run   // each task's runs, rising
	means    []float64 // of the runs drawn, beside tasks
	belowOne int       // how many scores are
}

type run struct {
	score float64
	rank  int // in sorted
}

func newResample(scores Scores) *resample {
	type entry struct {
		score float64
		task  int
	}
	var entries []entry
	r := &resample{tasks: make([][]run, len(scores))}
	for task, runs := range scores {
		for _, score := range runs {
			entries = append(entries, entry{score, task})
		}
		r.means = append(r.means, Average(runs))
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.score, b.score) })
	for rank, e := range entries {
		r.sorted = append(r.sorted, e.score)
		r.counts = append(r.counts, 1)
		r.tasks[e.task] = append(r.tasks[e.task], run{e.score, rank})
	}
	r.belowOne, _ = slices.BinarySearch(r.sorted, 1)
	return r
}

// draw takes, for each task, as many of its runs as it has, with replacement.
func (r *resample) draw(g *generator) {
	counts, state := r.counts, *g
	clear(counts)
	for i, runs := range r.tasks {
		r.means[i] = drawRuns(runs, counts, &state) / float64(len(runs))
	}
	*g = state
}

// drawRuns counts the draws of one task and returns their sum. The picks are the leading digits, in
// base n, of a random fraction of 40 bits. At most 24 bits of one are used, so the bias is below 2⁻¹⁶.
// A task has fewer than 2²⁴ runs.
func drawRuns(runs []run, counts []int32, g *generator) (sum float64) {
	const fractionBits = 40
	n := uint64(len(runs))
	for left := len(runs); left > 0; {
		fraction := g.next()
		for used := n; left > 0 && used <= 1<<24; used, left = used*n, left-1 {
			fraction = fraction & (1<<fractionBits - 1) * n
			picked := &runs[fraction>>fractionBits]
			counts[picked.rank]++
			sum += picked.score
		}
	}
	return sum
}

// bootstrap is the stratified percentile bootstrap of a statistic with size values. It ticks once
// for each score in each repetition. With no repetitions there is no interval.
func bootstrap(size, reps int, tick work.Tick, statistic func(values []float64), tables ...*resample) ([]Estimate, error) {
	values, estimates := make([]float64, size), make([]Estimate, size)
	statistic(values)
	for i, v := range values {
		estimates[i] = Estimate{v, math.NaN(), math.NaN()}
	}
	scores, varies := 0, false
	for _, t := range tables {
		scores, varies = scores+len(t.sorted), varies || len(t.sorted) > len(t.tasks)
	}
	if !varies || reps == 0 {
		return estimates, tick(int64(reps) * int64(scores))
	}

	var g generator
	results := make([]float64, size*reps)
	batch := max(1, 500_000/(scores+size))
	for start := 0; start < reps; start += batch {
		end := min(start+batch, reps)
		for rep := start; rep < end; rep++ {
			for _, t := range tables {
				t.draw(&g)
			}
			statistic(values)
			for i, v := range values {
				results[i*reps+rep] = v
			}
		}
		if err := tick(int64((end - start) * scores)); err != nil {
			return nil, err
		}
	}
	for i := range estimates {
		estimates[i].Low = Quantile(results[i*reps:(i+1)*reps], (1-Confidence)/2)
		estimates[i].High = Quantile(results[i*reps:(i+1)*reps], (1+Confidence)/2)
	}
	return estimates, nil
}

// Quantile interpolates linearly at position p·(n − 1) of the sorted values, as NumPy does and
// gonum does not. It reorders the values, of which there must be at least one.
func Quantile(values []float64, p float64) float64 {
	position := p * float64(len(values)-1)
	k := int(position)
	selectNth(values, k)
	if share := position - float64(k); share > 0 {
		return values[k] + share*(floats.Min(values[k+1:])-values[k])
	}
	return values[k]
}

// selectNth puts the k-th smallest value at index k, with no smaller one after it (Hoare's FIND).
func selectNth(values []float64, k int) {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[k], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for pivot < values[j] {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}
