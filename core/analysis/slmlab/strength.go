package slmlab

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Window is the number of rows in the lab's moving averages.
const Window = 100

// Log is the rows of a v4 or v5 session, in file order. NaN is a missing value.
type Log struct{ Returns, Frames, OptSteps []float64 }

// Metrics holds results by the lab's names for them.
type Metrics map[string]float64

// tally sums, skipping missing terms as pandas does: an empty sum is 0, an empty mean or maximum NaN.
type tally struct{ sum, n, largest float64 }

func (t *tally) add(v float64) {
	if math.IsNaN(v) {
		return
	}
	if t.n == 0 || v > t.largest {
		t.largest = v
	}
	t.sum, t.n = t.sum+v, t.n+1
}

func (t tally) mean() float64 { return t.sum / t.n }

func (t tally) max() float64 {
	if t.n == 0 {
		return math.NaN()
	}
	return t.largest
}

// Mean returns the mean of the values that are not missing.
func Mean(values []float64) float64 {
	var t tally
	for _, v := range values {
		t.add(v)
	}
	return t.mean()
}

// efficiency is (Σ sᵢ / timeᵢ) / Σ sᵢ. A row at time 0 counts in the denominator only.
type efficiency struct{ weighted, total tally }

func (e *efficiency) add(strength, time float64) float64 {
	if time != 0 {
		e.weighted.add(strength / time)
	}
	e.total.add(strength)
	return e.weighted.sum / e.total.sum
}

// Session returns the strength family of metrics for a log of at least one row.
func (g Generation) Session(log Log, random float64) Metrics {
	var strengths, drops, before tally
	var sample, training efficiency
	m, last := Metrics{}, len(log.Returns)-1
	var sampleValue, trainingValue float64
	for i, r := range log.Returns {
		s := r - random
		strengths.add(s)
		sampleValue, trainingValue = sample.add(s, log.Frames[i]), training.add(s, log.OptSteps[i])
		if i < last {
			drops.add(min(log.Returns[i+1]-random-s, 0))
			before.add(s)
		}
	}
	m[g.returnName()] = Mean(log.Returns[max(0, last+1-Window):])
	m["strength"], m["max_strength"], m["final_strength"] = strengths.mean(), strengths.max(), log.Returns[last]-random
	m["sample_efficiency"], m["training_efficiency"] = sampleValue, trainingValue
	m["stability"] = 1 - math.Abs(drops.sum/before.sum)
	return m
}

// Trial returns the mean of each of the sessions' metrics, and their consistency.
func (g Generation) Trial(logs []Log, sessions []Metrics, random float64) Metrics {
	m := Metrics{}
	for _, name := range g.SessionMetrics() {
		var t tally
		for _, session := range sessions {
			t.add(session[name])
		}
		m[name] = t.mean()
	}
	var means, deviations tally
	mean, deviation := g.Spread(Strengths(logs, random))
	for i := range mean {
		means.add(mean[i])
		deviations.add(deviation[i])
	}
	m["consistency"] = 1 - 2*deviations.sum/means.sum
	if g == V5 {
		m["frame"] = logs[0].Frames[len(logs[0].Frames)-1]
	}
	return m
}

// Strengths returns each log's returns above the baseline.
func Strengths(logs []Log, random float64) [][]float64 {
	all := make([][]float64, len(logs))
	for i, log := range logs {
		all[i] = make([]float64, len(log.Returns))
		for row, r := range log.Returns {
			all[i][row] = r - random
		}
	}
	return all
}

// Spread returns the mean and the sample standard deviation across sessions, pairing rows by
// position as the lab does. v5 stops at the shortest session.
func (g Generation) Spread(sessions [][]float64) (mean, deviation []float64) {
	rows := len(sessions[0])
	for _, s := range sessions {
		if g == V5 {
			rows = min(rows, len(s))
		} else {
			rows = max(rows, len(s))
		}
	}
	mean, deviation = make([]float64, rows), make([]float64, rows)
	var present []float64
	for row := range rows {
		present = present[:0]
		for _, s := range sessions {
			if row < len(s) && !math.IsNaN(s[row]) {
				present = append(present, s[row])
			}
		}
		mean[row], deviation[row] = Mean(present), math.NaN()
		if len(present) > 1 {
			deviation[row] = stat.StdDev(present, nil)
		}
	}
	return mean, deviation
}

// Series returns a session's metrics row by row, by the names of the lab's result files.
func (log Log) Series(random float64) map[string][]float64 {
	strengths := Strengths([]Log{log}, random)[0]
	var sample, training efficiency
	var samples, trainings, stabilities []float64
	for i, s := range strengths {
		samples = append(samples, sample.add(s, log.Frames[i]))
		trainings = append(trainings, training.add(s, log.OptSteps[i]))
		if i+1 < len(strengths) {
			stabilities = append(stabilities, 1-math.Abs(min(strengths[i+1]-s, 0)/s))
		}
	}
	return map[string][]float64{
		"mean_returns": log.Returns, "strengths": strengths, "sample_efficiencies": samples, "training_efficiencies": trainings,
		"stabilities": stabilities, "frames": log.Frames, "opt_steps": log.OptSteps,
	}
}

// MeanMetrics returns the mean of each metric over bodies.
func MeanMetrics(bodies []Metrics) Metrics {
	mean := Metrics{}
	for name := range bodies[0] {
		var t tally
		for _, body := range bodies {
			t.add(body[name])
		}
		mean[name] = t.mean()
	}
	return mean
}
