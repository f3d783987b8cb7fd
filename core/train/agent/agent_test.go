package agent

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

func TestAdvantagesMatchTheirSeries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, number := rapid.IntRange(1, 20).Draw(t, "transitions"), rapid.Float32Range(-5, 5)
		gamma, lambda := rapid.Float64Range(0, 1).Draw(t, "gamma"), rapid.Float64Range(0, 1).Draw(t, "lambda")
		transitions, values, next := make([]transition, n), make([]float32, n), make([]float32, n)
		for i := range transitions {
			transitions[i] = make(transition, fields)
			transitions[i][reward], values[i], next[i] = number.Draw(t, "reward"), number.Draw(t, "value"), number.Draw(t, "next")
			switch rapid.SampledFrom([]string{"goes on", "goes on", "truncated", "terminated"}).Draw(t, "end") {
			case "terminated":
				transitions[i][terminated], transitions[i][ended] = 1, 1
			case "truncated":
				transitions[i][ended] = 1
			}
		}
		estimateAdvantages(transitions, values, next, gamma, lambda)
		for i, r := range transitions {
			want := 0.0
			for j := i; j < n && (j == i || transitions[j-1][ended] == 0); j++ {
				delta := float64(transitions[j][reward] - values[j])
				if transitions[j][terminated] == 0 {
					delta += gamma * float64(next[j])
				}
				want += math.Pow(gamma*lambda, float64(j-i)) * delta
			}
			if math.Abs(float64(r[advantage])-want) > 1e-4 || math.Abs(float64(r[target]-values[i])-want) > 1e-4 {
				t.Fatalf("transition %d has the advantage %v and the target %v, want %v", i, r[advantage], r[target], want)
			}
		}
	})
}

func numbered(n, end int) transition {
	return transition{reward: float32(n), ended: float32(end), fields - 1: 0}
}

func rewardsOf(transitions []transition) (rewards []float32) {
	for _, r := range transitions {
		rewards = append(rewards, r[reward]*(1-2*r[ended])) // negative where a run of transitions ends
	}
	return rewards
}

func TestOnPolicyMemoryKeepsEachCopyInOrder(t *testing.T) {
	steps := [][]transition{{numbered(1, 0), numbered(11, 1)}, {numbered(2, 0), numbered(12, 0)}, {numbered(3, 1), numbered(13, 0)}, {numbered(4, 0), numbered(14, 1)}}
	for episodic, want := range map[bool][][]float32{
		false: {{1, -2, -11, -12}, {-3, -4, 13, -14}},
		true:  {{-11, 1, 2, -3}},
	} {
		b := &Body{agent: &Agent{settings: Settings{Memory: Memory{Every: 2, Episodic: episodic}}}, width: fields, world: World{NumEnvs: 2}}
		var got [][]float32
		b.trainOnPolicy(func(transitions []transition) { got = append(got, rewardsOf(transitions)) })
		for _, transitions := range steps {
			b.memory.add(transitions)
			b.learn()
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("episodic %v: trained on %v, want %v", episodic, got, want)
		}
	}
}

func filledReplay(settings Memory, transitions int) (m *replay, triggers []int) {
	m = newReplay(&Body{agent: &Agent{settings: Settings{Memory: settings}}, width: fields})
	for i := range transitions {
		if m.add([]transition{numbered(i, 0)}); m.due {
			triggers = append(triggers, i)
		}
	}
	return m, triggers
}

func TestReplayKeepsTheLatestAndCallsForTraining(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	m, triggers := filledReplay(Memory{Capacity: 8, Batch: 200, Every: 4, Start: 5, Fresh: 1}, 19)
	transitions, _ := m.draw(random)
	drawn := rewardsOf(transitions)
	if kept := slices.Compact(slices.Sorted(slices.Values(drawn))); !slices.Equal(kept, []float32{11, 12, 13, 14, 15, 16, 17, 18}) ||
		drawn[199] != 18 || !slices.Equal(triggers, []int{8, 12, 16}) {
		t.Errorf("kept %v, drew %v last, trained at %v", kept, drawn[199], triggers)
	}

	m, _ = filledReplay(Memory{Capacity: 8, Batch: 3, Every: 1, Fresh: 3}, 5)
	first, _ := m.draw(random)
	second, _ := m.draw(random)
	if got := rewardsOf(append(first, second[1:]...)); !slices.Equal(got, []float32{0, 1, 2, 3, 4}) {
		t.Errorf("fresh transitions came as %v", got)
	}
}

func TestPrioritisedReplayDrawsInProportion(t *testing.T) {
	m, _ := filledReplay(Memory{Capacity: 5, Batch: 100_000, Every: 1, Prioritised: true, Alpha: 0.5, Epsilon: 1}, 3)
	if math.Abs(m.unseen-math.Sqrt(100_001)) > 1e-3 {
		t.Errorf("a new transition has the priority %v", m.unseen)
	}
	for place, err := range []float64{0, -8, 35} { // priorities 1, 3 and 6
		m.prioritise(place, nn.Constant(m.priority(graph.Const(err))))
	}
	shares := make([]float64, 5)
	_, places := m.draw(rand.New(rand.NewPCG(1, 1)))
	for _, place := range places {
		shares[place] += 1e-5
	}
	if !floats.EqualApprox(shares, []float64{0.1, 0.3, 0.6, 0, 0}, 0.005) || m.priorities.find(1) != 2 {
		t.Errorf("drew the shares %v", shares)
	}
}

func TestSchedules(t *testing.T) {
	for shape, middle := range map[string]float64{
		LinearDecay: 0.775, RateDecay: math.Pow(0.9, 5), PeriodicDecay: 0.1 + 0.45*(1+math.Cos(15)*0.75),
	} {
		s := Schedule{Shape: shape, Start: 1, End: 0.1, From: 100, To: 500}
		if got := []float64{s.At(0), s.At(100), s.At(200), s.At(500), s.At(9000)}; !floats.EqualApprox(got, []float64{1, 1, middle, 0.1, 0.1}, 1e-6) {
			t.Errorf("%s gives %v, want %v in the middle", shape, got, middle)
		}
	}
	step := LearningRate{Start: 0.02, Factor: 0.9, Period: 1000} // as the log of an SLM Lab v4 run shows it
	inTriggers, linear := LearningRate{Start: 1, Factor: 0.5, Period: 2, InTriggers: true}, LearningRate{Start: 1, ZeroAt: 100}
	got := []float64{step.at(1500, 0), step.at(2500, 0), inTriggers.at(9000, 5), linear.at(25, 0), linear.at(200, 0)}
	if want := []float64{0.018, 0.0162, 0.25, 0.75, 0}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLossesMatchPyTorch(t *testing.T) {
	for loss, want := range map[Loss][]float64{
		{2, math.Inf(1)}: {9, 0.25, 0, 0.49, 900}, {1 / 0.6, 0.6}: {2.7, 0.2083333, 0, 0.4, 29.7},
		{1, 2}: {4, 0.125, 0, 0.245, 58}, {1, 0}: {3, 0.5, 0, 0.7, 30},
	} {
		var got []float64
		for _, e := range []float64{-3, -0.5, 0, 0.7, 30} {
			got = append(got, nn.Constant(loss.of(graph.Const(e+1), graph.Const(1))))
		}
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%+v: got %v, want %v", loss, got, want)
		}
	}
}

func TestRunningStatisticsMatchGonum(t *testing.T) {
	r, random := newRunning(1), rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 1000)
	for i := range values {
		values[i] = float64(float32(7 + 3*random.NormFloat64()))
		r.add(float32(values[i]))
	}
	if mean, std := stat.PopMeanStdDev(values, nil); math.Abs(r.mean[0]-mean) > 1e-5 || math.Abs(r.std(0)-std) > 1e-5 {
		t.Errorf("got %v ± %v, want %v ± %v", r.mean[0], r.std(0), mean, std)
	}
}
