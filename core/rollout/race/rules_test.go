package race

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func listed(scores ...float32) *sample {
	var wide []float64
	for _, x := range scores {
		wide = append(wide, float64(x))
	}
	s := &sample{Episodes: int64(len(scores))}
	s.Mean, s.Std = stat.PopMeanStdDev(wide, nil)
	s.Blocks = wide
	return s
}

// Student's sleep data, for which R's paired t.test gives t = 4.0621 and a two-sided p of 0.002833.
func TestTheTestIsThePairedTTest(t *testing.T) {
	a, b := listed(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4), listed(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2)
	if !beats(a, b, 0.002834/2) || beats(a, b, 0.002832/2) || beats(b, a, 0.4) {
		t.Error("the paired test has another p")
	}
}

// R's t.test gives the same data, unpaired, t = 1.8608 with 17.776 degrees of freedom and a two-sided p of 0.07939.
func TestUnpairedSamplesGetWelchsTest(t *testing.T) {
	a, b := listed(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4), listed(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2)
	if a.Unpaired = true; !beats(a, b, 0.07940/2) || beats(a, b, 0.07938/2) || beats(b, a, 0.4) {
		t.Error("the unpaired test has another p")
	}
}

func TestSamplesWithoutSpread(t *testing.T) {
	flat := func(x float32, n int) *sample { return listed(slices.Repeat([]float32{x}, n)...) }
	nan := float32(math.NaN())
	if beats(flat(500, 999), flat(500, 999), 0.025) || !beats(flat(500, 999), flat(499, 999), 1e-9) || beats(flat(10, 2), flat(9, 2), 0.025) ||
		beats(flat(10, 1), flat(9, 1), 0.025) || !beats(flat(1, 5), flat(nan, 5), 0.025) || beats(flat(nan, 5), flat(1, 5), 0.025) {
		t.Error("equal, constant, few or undefined scores are misjudged")
	}
}

// gaussian plays candidates whose scores have a deviation of 1, by drawing each block's sum. As in a real contest, a round's
// episodes include those of the last.
func gaussian(random *rand.Rand, means []float64, spent *int64) func(int, int64) (*sample, error) {
	totals, counts := make([]float64, len(means)), make([]int64, len(means))
	return func(i int, episodes int64) (*sample, error) {
		more := float64(episodes - counts[i])
		totals[i], counts[i], *spent = totals[i]+more*means[i]+math.Sqrt(more)*random.NormFloat64(), episodes, *spent+episodes
		s := &sample{Episodes: episodes, Mean: totals[i] / float64(episodes), Std: 1, Blocks: make([]float64, min(episodes, 256))}
		var noise float64
		shares := make([]float64, len(s.Blocks))
		for b := range s.Blocks {
			size := float64(s.edge(b+1) - s.edge(b))
			s.Blocks[b], shares[b] = math.Sqrt(size)*random.NormFloat64(), size/float64(episodes)
			noise += s.Blocks[b]
		}
		for b := range s.Blocks { // a Brownian bridge to the total
			s.Blocks[b] += (totals[i] - noise) * shares[b]
		}
		return s, nil
	}
}

func inTurn(play func(int, int64) (*sample, error)) func(int, []int, int64) ([]*sample, error) {
	return func(_ int, candidates []int, episodes int64) (samples []*sample, _ error) {
		for _, i := range candidates {
			s, _ := play(i, episodes)
			samples = append(samples, s)
		}
		return samples, nil
	}
}

func TestARaceFindsTheBestOf500Cheaply(t *testing.T) {
	const repeats, candidates, budget = 400, 500, 100_000
	random := rand.New(rand.NewPCG(1, 2))
	var found, covered int
	var spent int64
	for range repeats {
		means := make([]float64, candidates)
		for i := range means {
			means[i] = 0.2 * random.NormFloat64()
		}
		verdict, _ := rules{Candidates: candidates, Episodes: budget, Race: true, Play: inTurn(gaussian(random, means, &spent))}.Run()
		spent += budget // the winner's fresh episodes
		if best := slices.Index(means, slices.Max(means)); verdict.Winner == best {
			found++
		} else if slices.Contains(verdict.Indistinguishable, best) {
			covered++
		}
	}
	share := float64(spent) / repeats / candidates / budget
	t.Logf("the best won %d of %d races and tied %d, with %.2f%% of the episodes", found, repeats, covered, 100*share)
	if found < repeats*95/100 || found+covered != repeats || share > 0.03 {
		t.Fail()
	}
}

func TestEqualCandidatesAreSeldomToldApart(t *testing.T) {
	const repeats = 400
	random := rand.New(rand.NewPCG(3, 4))
	for _, race := range []bool{false, true} {
		wrong := 0
		for range repeats {
			verdict, _ := rules{Candidates: 20, Episodes: 1000, Race: race, Play: inTurn(gaussian(random, make([]float64, 20), new(int64)))}.Run()
			if len(verdict.Indistinguishable) < 19 {
				wrong++
			}
		}
		if wrong > repeats*5/100 {
			t.Errorf("with race = %v, %d of %d verdicts ruled out an equal", race, wrong, repeats)
		}
	}
}

func TestTheWinnerPlaysTheWholeBudgetAndTheCostIsBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		means := rapid.SliceOfN(rapid.Float64Range(0, 0.5), 2, 40).Draw(t, "means")
		var spent int64
		play, played := gaussian(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), means, &spent), map[int]int64{}
		c := rules{Candidates: len(means) + 1, Episodes: rapid.Int64Range(1, 1e6).Draw(t, "budget"), Race: true}
		c.Play = inTurn(func(i int, episodes int64) (*sample, error) {
			if played[i] = episodes; i == len(means) {
				return nil, nil
			}
			return play(i, episodes)
		})
		verdict, err := c.Run()
		rounds := c.Rounds()
		if err != nil || played[verdict.Winner] != c.Episodes || slices.Contains(verdict.Indistinguishable, verdict.Winner) || slices.Contains(verdict.Indistinguishable, len(means)) ||
			spent > c.MostEpisodes(0, c.Candidates) || spent > int64(len(rounds))*max(finalists*c.Episodes, int64(c.Candidates)*rounds[0]) {
			t.Fatalf("%+v and %v, after %d episodes", verdict, err, spent)
		}
	})
}
