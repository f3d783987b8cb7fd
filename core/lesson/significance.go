package lesson

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	// leastSeeds is the fewest for each of two groups with which a permutation test can reach the level at all.
	leastSeeds = 4
	level      = 0.05
	shuffles   = 9999
)

// judge says in words whether the groups differ by more than their seeds do, in the score that it is given the name of.
func judge(groups []*group, score string) (text string, isReal *bool) {
	if len(groups) == 1 {
		return "These runs share their settings, so they differ only by their seeds. Change a setting to compare.", nil
	}
	if slices.ContainsFunc(groups, func(g *group) bool { return g.unscored > 0 }) {
		return "The test is of " + score + ", which some of these links do not hold. Check them by training again.", nil
	}
	tested := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return len(g.scores) < leastSeeds })
	if len(tested) < 2 {
		return fmt.Sprintf("There are too few seeds to tell a real difference from luck: that takes at least %d for each of two settings.", leastSeeds), nil
	}
	var samples [][]float64
	early := 0
	for _, g := range tested {
		samples, early = append(samples, g.sample()), early+g.early
	}
	slices.SortStableFunc(tested, func(a, b *group) int { return cmp.Compare(b.mean(), a.mean()) })
	top, bottom := tested[0], tested[len(tested)-1]
	means := fmt.Sprintf("“%s” averages %s, and “%s” %s. That is %s.", top.Label, demo.Show(top.mean()), bottom.Label, demo.Show(bottom.mean()), score)
	p := permutationTest(samples)
	luck := fmt.Sprintf("Luck alone makes such a difference %s of the time (permutation test).", often(p))
	switch {
	case !slices.ContainsFunc(samples, func(scores []float64) bool { return slices.Min(scores) < slices.Max(scores) }):
		text = means + " Every seed gives the same result, so luck plays no part."
	case !slices.ContainsFunc(tested, func(g *group) bool { return !maps.Equal(g.scores, top.scores) }):
		text = "There is no difference: " + means + " Each seed scores the same under either setting."
	case p < level:
		text = "The difference is real: " + means + " " + luck
	default:
		text = "The difference could be luck: " + means + " " + luck + " More seeds might tell."
	}
	if left := len(groups) - len(tested); left > 0 {
		text += fmt.Sprintf(" Settings with fewer than %d seeds (%d of them) were left out.", leastSeeds, left)
	}
	if early > 0 {
		text += fmt.Sprintf(" Runs that stopped early (%d of them) count as they stood.", early)
	}
	return text, new(p < level)
}

func often(p float64) string {
	switch {
	case p < 0.01:
		return "less than 1%"
	case p < 0.1: // a rounded 5% could lie on either side of the level
		return fmt.Sprintf("%.1f%%", 100*p)
	}
	return demo.Percent(p)
}

// permutationTest is the share of the ways of dealing the scores into samples of the same sizes whose means lie at least as far
// apart, by their sum of squares. For two samples that is the two-sided test of their difference. It assumes nothing about
// the scores' distribution, which matters because a run tends either to learn or to fail. Counting the real deal among the
// shuffled ones keeps the level (Phipson and Smyth, 2010).
func permutationTest(samples [][]float64) float64 {
	scores := slices.Concat(samples...)
	mean := stats.Average(scores)
	spread := func() (squares float64) {
		rest := scores
		for _, sample := range samples {
			sum := 0.0
			for _, x := range rest[:len(sample)] {
				sum += x - mean
			}
			squares, rest = squares+sum*sum/float64(len(sample)), rest[len(sample):]
		}
		return squares
	}
	seen, count := spread(), 1
	for _, x := range scores { // an equal spread may round differently
		seen -= 1e-9 * (x - mean) * (x - mean)
	}
	random := rand.New(rand.NewPCG(0, 0))
	for range shuffles {
		random.Shuffle(len(scores), func(i, j int) { scores[i], scores[j] = scores[j], scores[i] })
		if spread() >= seen {
			count++
		}
	}
	return float64(count) / (shuffles + 1)
}
