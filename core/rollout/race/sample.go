package race

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// sample sums up one candidate's scores on the first episodes of a seed. Higher is better. Its size does not grow with their number.
type sample struct {
	Episodes  int64
	Mean, Std float64 // the deviation is the population's

	// Blocks has the sums of runs of consecutive episodes, as a rollout.Result has, so that samples are compared in pairs.
	Blocks []float64
	// Unpaired is set if its episodes have nothing in common with those of other samples.
	Unpaired bool
}

// edge is the first episode of a block.
func (s *sample) edge(block int) int64 { return s.Episodes * int64(block) / int64(len(s.Blocks)) }

// StandardError is that of the mean. It is NaN for one episode.
func (s *sample) StandardError() float64 { return s.Std / math.Sqrt(float64(s.Episodes-1)) }

// beats reports whether a is ahead of b, on as many episodes, by a one-sided t-test at the given level.
func beats(a, b *sample, level float64) bool {
	if math.IsNaN(b.Mean) || math.IsInf(b.Mean, -1) {
		return a.Mean > math.Inf(-1)
	}
	difference := paired
	if a.Unpaired || b.Unpaired {
		difference = welch
	}
	lead, variance, freedom := difference(a, b)
	if !(lead > 0 && variance >= 0 && freedom > 0) {
		return false
	}
	// A few differences can agree by luck, and then show no variance. No test should be surer than a sign test of n wins.
	n := float64(a.Episodes)
	return math.Exp2(-n) < level && (variance == 0 || distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(lead/math.Sqrt(variance)) < level)
}

// paired gives the mean of a less that of b, with its variance and degrees of freedom, from the differences of their blocks.
func paired(a, b *sample) (lead, variance, freedom float64) {
	n := float64(a.Episodes)
	// The sum of m differences has the mean m·lead and m times their variance.
	for i := range a.Blocks {
		lead += a.Blocks[i] - b.Blocks[i]
	}
	lead /= n
	for i := range a.Blocks {
		m := float64(a.edge(i+1) - a.edge(i))
		residual := a.Blocks[i] - b.Blocks[i] - m*lead
		variance += residual * residual / m
	}
	freedom = float64(len(a.Blocks) - 1)
	return lead, variance / (freedom * n), freedom
}

// welch gives the same for independent samples, with the Welch–Satterthwaite degrees of freedom.
func welch(a, b *sample) (lead, variance, freedom float64) {
	ofA, ofB := math.Pow(a.StandardError(), 2), math.Pow(b.StandardError(), 2)
	variance, freedom = ofA+ofB, float64(a.Episodes-1)
	if variance > 0 {
		freedom = variance * variance / (ofA*ofA/float64(a.Episodes-1) + ofB*ofB/float64(b.Episodes-1))
	}
	return a.Mean - b.Mean, variance, freedom
}
