package lesson

import (
	"encoding/csv"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/stats"
	"pgregory.net/rapid"
)

// flat makes a run of the bandits for each height, with the seeds 0, 1, 2 and so on.
func flat(epsilon float64, heights ...float32) (runs []entry) {
	for seed, y := range heights {
		s := setup{Lesson: "bandits", Seed: uint32(seed), Settings: settings{"epsilon": epsilon}}
		runs = append(runs, entry{Setup: s, submission: submission{Points: []point{{0, []float32{y}}, {20, []float32{y}}}}})
	}
	return runs
}

func compared(t *testing.T, runs ...[]entry) comparison {
	return ask[comparison](t, NewService(nil), "lesson_compare", compareRequest{slices.Concat(runs...)})
}

func TestThePermutationTestAgreesWithCountingEveryDeal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SliceOfN(rapid.Map(rapid.IntRange(-20, 20), func(n int) float64 { return float64(n) / 10 }), 4, 6)
		a, b := sample.Draw(t, "a"), sample.Draw(t, "b")
		all, deals, wider := slices.Concat(a, b), 0.0, 0.0
		for mask := range uint(1 << len(all)) {
			if bits.OnesCount(mask) != len(a) {
				continue
			}
			var sides [2][]float64
			for i, x := range all {
				sides[mask>>i&1] = append(sides[mask>>i&1], x)
			}
			if deals++; math.Abs(stats.Average(sides[0])-stats.Average(sides[1])) > math.Abs(stats.Average(a)-stats.Average(b))-1e-9 {
				wider++
			}
		}
		if got, want := permutationTest([][]float64{a, b}), wider/deals; math.Abs(got-want) > 1e-3+5*math.Sqrt(want*(1-want)/shuffles) {
			t.Fatalf("p = %v, not %v", got, want)
		}
	})
}

func TestTheBandIsStudentsInterval(t *testing.T) {
	g := compared(t, flat(0, 1, 2, 3, 4, 5)).Groups[0]
	const half = 2.776445 * 0.7071068 // t for 4 degrees of freedom, times √2.5/√5
	between(t, "the mean", 3, float64(g.Mean[1]), 3)
	between(t, "its lower bound", 3-half-1e-5, float64(g.Low[1]), 3-half+1e-5)
	between(t, "its upper bound", 3+half-1e-5, float64(g.High[1]), 3+half+1e-5)
}

func TestVerdicts(t *testing.T) {
	low, high := flat(0, 1, 2, 3, 4, 5), flat(0.1, 6, 7, 8, 9, 10)
	sandbox := func(preset string, runs []entry) []entry {
		runs = slices.Clone(runs)
		for i := range runs {
			runs[i].Setup.Lesson, runs[i].Setup.Settings = "sandbox", settings{"preset": preset}
		}
		return runs
	}
	short := flat(0.1, 6, 7, 8, 9, 10)
	short[0].Points = short[0].Points[:1]
	for _, c := range []struct {
		got    comparison
		want   string
		isReal *bool
	}{
		{compared(t, low, high), "The difference is real: “Exploration ε: 0.1” averages 8, and “Exploration ε: 0” 3. " +
			"That is “Expected reward of the next pull” over the whole run. Luck alone makes such a difference less than 1%", new(true)},
		{compared(t, low, flat(0.1, 2, 3, 4, 5, 6)), "could be luck", new(false)},
		{compared(t, low, high, flat(0.2, 3, 4, 5, 6), flat(0.3, 99)), "(1 of them) were left out", new(true)},
		{compared(t, low, short), "stopped early (1 of them)", new(true)},
		{compared(t, flat(0, 1, 1, 1, 1, 1), flat(0.1, 2, 2, 2, 2, 2)), "luck plays no part", new(true)},
		{compared(t, flat(0, 1, 1, 1, 1, 1), flat(0.1, 1, 1, 1, 1, 1)), "luck plays no part", new(false)},
		{compared(t, low, flat(0.1, 1, 2, 3, 4, 5)), "There is no difference", new(false)},
		{compared(t, low[:3], high[:3]), "too few seeds", nil},
		{compared(t, slices.Repeat(low[:1], 50), slices.Repeat(high[:1], 50)), "too few seeds", nil}, // a class with one seed
		{compared(t, low), "only by their seeds", nil},
		{compared(t, []entry{{Setup: low[0].Setup}}, high), "too few seeds", nil},
		{compared(t, sandbox("ppo-cartpole", low), sandbox("dqn-cartpole", high)), "is real", new(true)},
		{compared(t, sandbox("ppo-cartpole", low), sandbox("ppo-pendulum", high)), "different tasks", nil},
		{compared(t), "", nil},
	} {
		if !strings.Contains(c.got.Verdict, c.want) || (c.got.Real == nil) != (c.isReal == nil) || c.isReal != nil && *c.got.Real != *c.isReal {
			t.Errorf("%q, not %q", c.got.Verdict, c.want)
		}
	}
}

func TestTheClaimIsThatOfTheOneControlThatDiffers(t *testing.T) {
	// Each run's best score is −70, at which its fresh episodes give so much less.
	runs := func(changed settings, gaps ...float32) (all []entry) {
		for seed, gap := range gaps {
			points := []point{{0, []float32{-300, -300}}, {800, []float32{-70, -70 - gap}}, {1600, []float32{-70, -200}}, {2400, []float32{-90, -90}}}
			all = append(all, entry{Setup: setup{Lesson: "checkpoints", Seed: uint32(seed), Settings: changed}, submission: submission{Points: points}})
		}
		return all
	}
	few, firstVersion := runs(nil, 10, 11, 12, 13, 14), runs(settings{"episodes": 32.0}, 1, 2, 3, 4, 5)
	for i := range firstVersion[0].Points {
		firstVersion[0].Points[i].Y = firstVersion[0].Points[i].Y[:1]
	}
	for want, other := range map[string][]entry{
		"real: “Episodes in a score: 2” averages 12, and “Episodes in a score: 32” 3. That is the gap": runs(settings{"episodes": 32.0}, 1, 2, 3, 4, 5),
		"−90. That is “Checkpoint's score” in the last fifth":                                          runs(settings{"episodes": 32.0, "rate": 0.003}, 1, 2, 3, 4, 5),
		"Check them by training again": firstVersion,
	} {
		if got := compared(t, few, other).Verdict; !strings.Contains(got, want) {
			t.Errorf("%q, not %q", got, want)
		}
	}
}

func TestTheCSVHoldsNamesAsText(t *testing.T) {
	runs := flat(0.1, -0.5, 1, float32(math.NaN()))
	runs[0].Name, runs[1].Name, runs[2].Name = " =SUM(A1)", "Li, \"Wei\"\n", "@x"
	runs[0].Hash, runs[0].Reproduced, runs[1].Reproduced, runs[2].SameAs = "00000000000000ab", new(true), new(false), "=Li"
	rows := must(csv.NewReader(strings.NewReader(compared(t, runs).CSV)).ReadAll())
	for i, want := range map[int]string{
		0: "name|lesson|seed|epsilon|optimism|hash|reproduced|same_as|pulls|expected", 2: "' =SUM(A1)|bandits|0|0.1|0|00000000000000ab|true||20|-0.5",
		3: "Li, \"Wei\"\n|bandits|1|0.1|0||false||0|1", 6: "'@x|bandits|2|0.1|0|||'=Li|20|",
	} {
		if got := strings.Join(rows[i], "|"); got != want {
			t.Errorf("%q, not %q", got, want)
		}
	}
}

func TestLabelsSayWhatDiffers(t *testing.T) {
	cliff, edited := setup{Lesson: "cliff"}, []string{"S.G"}
	for want, setups := range map[string][]setup{
		"Method: Q-learning|Method: SARSA": {cliff, {Lesson: "cliff", Settings: settings{"method": "sarsa"}}},
		"seed 0|seed 4":                    {cliff, {Lesson: "cliff", Seed: 4}},
		"original grid|edited grid 1|edited grid 2|edited grid 1": {cliff, {Lesson: "cliff", Grid: edited}, {Lesson: "cliff", Grid: []string{"SG"}}, {Lesson: "cliff", Grid: edited}},
		"Method: Q-learning, Exploration ε: 0.1":                  {cliff},
	} {
		if got := strings.Join(ask[labelled](t, NewService(nil), "lesson_labels", labelRequest{setups}).Labels, "|"); got != want {
			t.Errorf("%q, not %q", got, want)
		}
	}
}
