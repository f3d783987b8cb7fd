package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomSearch draws trials whose settings are uniform from 0 to 1.
func randomSearch(random *rand.Rand, trials, settings int, score func(x []float64) float64) ([]Factor, []float64) {
	columns, scores := make([][]float64, settings), make([]float64, trials)
	for i := range scores {
		x := make([]float64, settings)
		for j := range x {
			x[j] = random.Float64()
			columns[j] = append(columns[j], x[j])
		}
		scores[i] = score(x)
	}
	factors := make([]Factor, settings)
	for j, column := range columns {
		factors[j].Ordered = true
		sorted := slices.Sorted(slices.Values(column))
		for _, v := range column {
			factors[j].Levels = append(factors[j].Levels, slices.Index(sorted, v))
		}
	}
	return factors, scores
}

func TestImportanceIsTheTotalEffectOfKnownFunctions(t *testing.T) {
	var random *rand.Rand
	angle := func(x float64) float64 { return (2*x - 1) * math.Pi }
	for name, c := range map[string]struct {
		score func(x []float64) float64
		want  []float64
	}{
		"two slopes": {func(x []float64) float64 { return 2*x[0] + x[1] }, []float64{0.8, 0.2, 0}},
		// A parabola about the middle has no correlation with its setting. Its variance is 1/180, and the slope's 1/12.
		"a peak and a slope": {func(x []float64) float64 { return x[1] - 6*(x[0]-0.5)*(x[0]-0.5) }, []float64{12.0 / 17, 5.0 / 17, 0}},
		"only together":      {func(x []float64) float64 { return (x[0] - 0.5) * (x[2] - 0.5) }, []float64{1, 0, 1}},
		"half noise":         {func(x []float64) float64 { return x[1] + random.Float64() }, []float64{0, 0.5, 0}},
		"all noise":          {func([]float64) float64 { return random.NormFloat64() }, []float64{0, 0, 0}},
		// Ishigami and Homma (1990), with a = 7 and b = 0.1.
		"Ishigami": {func(x []float64) float64 {
			return math.Sin(angle(x[0]))*(1+0.1*math.Pow(angle(x[2]), 4)) + 7*math.Pow(math.Sin(angle(x[1])), 2)
		}, []float64{0.558, 0.442, 0.244}},
	} {
		random = rand.New(rand.NewPCG(1, 2)) // anew, since the cases come in no fixed order
		for i, e := range Importance(randomSearch(random, 1000, 3, c.score)) {
			if math.Abs(e.Point-c.want[i]) > 0.08 || e.Low > e.Point || e.High < e.Point {
				t.Errorf("%s: setting %d has %+v, want %.3f", name, i, e, c.want[i])
			}
		}
	}
}

func TestImportanceOfCategoriesOnAGrid(t *testing.T) {
	var scores []float64
	factors := []Factor{{}, {Ordered: true}}
	for category, effect := range []float64{0, 3, -3, 0} { // a variance of 4.5
		for level := range 5 { // and of 2
			factors[0].Levels, factors[1].Levels = append(factors[0].Levels, category), append(factors[1].Levels, level)
			scores = append(scores, 1e-9*(effect+float64(level)))
		}
	}
	if e := Importance(factors, scores); math.Abs(e[0].Point-4.5/6.5) > 0.03 || math.Abs(e[1].Point-2/6.5) > 0.03 {
		t.Errorf("%+v", e)
	}
}

func TestImportanceIsUnsureWithFewNoisyTrials(t *testing.T) {
	const sweeps = 40
	random := rand.New(rand.NewPCG(3, 4))
	var covered, falseAlarms, found int
	for range sweeps {
		e := Importance(randomSearch(random, 16, 3, func(x []float64) float64 { return x[0] + random.Float64() }))
		if e[0].Low <= 0.5 && e[0].High >= 0.5 {
			covered++
		}
		if e[1].Low > 0.01 || e[2].Low > 0.01 {
			falseAlarms++
		}
		e = Importance(randomSearch(random, 12, 3, func(x []float64) float64 { return 0.02*random.NormFloat64() - (x[2]-0.5)*(x[2]-0.5) }))
		if e[2].Point > max(e[0].Point, e[1].Point) {
			found++
		}
	}
	if covered < 0.85*sweeps || falseAlarms > 0.05*sweeps || found < 0.9*sweeps {
		t.Errorf("of %d sweeps, %d intervals hold the truth, %d raise a false alarm, and %d find the peak", sweeps, covered, falseAlarms, found)
	}
}

func TestMeanOverTasksHasWelchsInterval(t *testing.T) {
	// The variances of the two means are 1/3 and 20/12, which gives 4.0755 degrees of freedom and t = 2.7563.
	if e := MeanOverTasks(Scores{{1, 2, 3}, {2, 4, 6, 8}}); e.Point != 3.5 || math.Abs(e.High-3.5-2.7563*math.Sqrt(2)/2) > 1e-3 {
		t.Errorf("%+v", e)
	}
	student := (&Summary{Center: MeanCenter, Band: Interval}).Of([]float64{1, 2, 6})
	if e := MeanOverTasks(Scores{{1, 2, 6}}); math.Abs(e.Low-student.Low) > 1e-9 {
		t.Errorf("%+v, want %+v", e, student)
	}
	if e := MeanOverTasks(Scores{{1}, {2, 4}}); e.Point != 2 || !math.IsNaN(e.Low) {
		t.Errorf("%+v", e)
	}
}
