package agent

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/stat"

	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const probedUnits = 3

// probed trains on CartPole up to the first update, and returns its transitions with the policy's weights before and after it.
func probed(t *testing.T, settings Settings) (b *Body, transitions [][]float32, before, after []float64) {
	cartPole, _ := envs.Lookup("CartPole-v1")
	net := Net{Hidden: []int{probedUnits}, Activation: "tanh", Loss: Loss{Scale: 1}, Rule: nn.Rule{Name: nn.SGD}, Rate: LearningRate{Start: 0.1}}
	settings.Actor, settings.Critic, settings.Gamma, settings.Probed = net, net, 0.9, true
	world := World{Env: cartPole, NumEnvs: 2, MaxSteps: 500, RewardScale: 1, HighReward: 1}
	a, err := New(reference.Backend{}, settings, []World{world}, []Place{{}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	b = a.Bodies[0]
	weights := func() (all []float64) {
		for _, l := range b.actor.export(b, 2) {
			for _, x := range slices.Concat(l.Weights, l.Bias) {
				all = append(all, float64(x))
			}
		}
		return all
	}
	before, b.Probe.Wanted = weights(), true
	for b.Probe.Wanted {
		if err := b.Step(); err != nil {
			t.Fatal(err)
		}
	}
	size := 2 * settings.Memory.Every
	if m, ok := b.memory.(*episodes); ok {
		size = m.size
	}
	return b, b.records(size), before, weights()
}

// chance is the probability of a transition's action, in float64.
func chance(weights []float64, r []float32) float64 {
	hidden, output := weights[:5*probedUnits], weights[5*probedUnits:]
	logits := slices.Clone(output[2*probedUnits:])
	for unit := range probedUnits {
		sum := hidden[4*probedUnits+unit]
		for i, x := range r[fields : fields+4] {
			sum += hidden[4*unit+i] * float64(x)
		}
		logits[0], logits[1] = logits[0]+output[unit]*math.Tanh(sum), logits[1]+output[probedUnits+unit]*math.Tanh(sum)
	}
	action := int(r[fields+8])
	return 1 / (1 + math.Exp(logits[1-action]-logits[action]))
}

func TestTheProbedVarianceIsThatOfFiniteDifferences(t *testing.T) {
	b, transitions, weights, _ := probed(t, Settings{Algorithm: Reinforce, PolicyWeight: 1, Memory: Memory{Episodic: true, Every: 5}})
	returns, later := make([]float64, len(transitions)), 0.0
	for i, r := range slices.Backward(transitions) {
		later = 1 + 0.9*later*float64(1-r[ended])
		returns[i] = later
	}
	for baseline, got := range map[float64]float64{0: b.Probe.Variance, stat.Mean(returns, nil): b.Probe.BaselineVariance} {
		byWeight, first := make([][]float64, len(weights)), 0
		for last, r := range transitions {
			if r[ended] == 0 {
				continue
			}
			gain := func(weights []float64) (sum float64) {
				for i := first; i <= last; i++ {
					sum += (returns[i] - baseline) * math.Log(chance(weights, transitions[i]))
				}
				return sum
			}
			for i, g := range fd.Gradient(nil, gain, weights, &fd.Settings{Formula: fd.Central}) {
				byWeight[i] = append(byWeight[i], g)
			}
			first = last + 1
		}
		want := 0.0
		for _, gradients := range byWeight {
			want += stat.Variance(gradients, nil)
		}
		if !(math.Abs(got/want-1) < 1e-4) {
			t.Errorf("with the baseline %v the variance is %v, not %v", baseline, got, want)
		}
	}
}

func TestTheProbedShiftIsTheMeanChangeOfProbability(t *testing.T) {
	b, transitions, before, after := probed(t, Settings{Algorithm: PPO, Epochs: 3, Minibatch: 32, Memory: Memory{Every: 16}, Clip: Schedule{Shape: NoDecay, End: 0.2}})
	want := 0.0
	for _, r := range transitions {
		want += math.Abs(chance(after, r)/chance(before, r)-1) / float64(len(transitions))
	}
	if !(math.Abs(b.Probe.Shift/want-1) < 1e-4) {
		t.Errorf("the shift is %v, not %v", b.Probe.Shift, want)
	}
}
