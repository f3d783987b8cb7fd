package agent

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// An episode of this environment has a name and a length of 1 to 4 steps, both drawn at random. It pays the number of each step.
var counting = func() *envs.Environment {
	must(0, env.Register(env.Env{
		ID: "Counting-v0", MaxSteps: 3, Actions: env.Actions{Discrete: 2},
		Reset: func(r *graph.Random) []graph.Float {
			return []graph.Float{{}, r.Uniform(100, 101), r.Uniform(1, 5).Floor()}
		},
		Step: func(state, _ []graph.Float, _ *graph.Random) env.Transition {
			step := state[0].Plus(1)
			return env.Transition{State: []graph.Float{step, state[1], state[2]}, Reward: step, Terminated: step.Equal(state[2])}
		},
	}))
	return must(envs.Lookup("Counting-v0"))
}()

// bodyWith is a body whose algorithm is attach, which must give it a memory.
func bodyWith(settings Settings, copies int, attach func(*Body)) *Body {
	settings.Algorithm, settings.Actor = "test", Net{Hidden: []int{1}}
	algorithms[settings.Algorithm] = func(b *Body) {
		b.actor, b.train, b.report = b.agent.network("policy", settings.Actor, actionEnds(0)), func() {}, func(*Status) {}
		attach(b)
	}
	world := World{Env: counting, NumEnvs: copies, MaxSteps: 3, Frames: 1000, RewardScale: 1, HighReward: 9, NormaliseObservations: settings.Shared}
	return must(New(reference.Backend{}, settings, []World{world}, []Place{{}}, 1)).Bodies[0]
}

func (b *Body) records(n int) [][]float32 {
	return slices.Collect(slices.Chunk(b.agent.read(b.transitions.Buffer, 0, n*b.width()), b.width()))
}

func column(records [][]float32, field int) (values []float64) {
	for _, r := range records {
		values = append(values, float64(r[field]))
	}
	return values
}

func TestAdvantagesMatchTheirSeries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		memory := Memory{Every: rapid.IntRange(1, 20).Draw(t, "every"), Episodic: rapid.Bool().Draw(t, "episodic")}
		gamma, lambda := rapid.Float64Range(0, 1).Draw(t, "gamma"), rapid.Float64Range(0, 1).Draw(t, "lambda")
		var m *onPolicy
		var estimate func()
		b := bodyWith(Settings{Memory: memory}, rapid.IntRange(1, 18).Draw(t, "copies"), func(b *Body) {
			m = newOnPolicy(b)
			estimate = m.estimator(gamma, lambda)
		})
		for b.triggers < 2 {
			must(0, b.Step())
		}
		given := b.records(m.size)
		for i, r := range given {
			r[oldValue], r[target] = float32(math.Sin(float64(i))), float32(math.Cos(float64(i)))
			if r[ended] == 0 && !slices.Equal(r[b.nextField():b.actionField()], given[i+m.stride][fields:b.nextField()]) {
				t.Fatalf("%v is followed by %v", r, given[i+m.stride])
			}
		}
		b.upload(0, slices.Concat(given...))
		estimate()
		for i, r := range b.records(m.size) {
			want, weight := 0.0, 1.0
			for j := i; j == i || given[j-m.stride][ended] == 0; j, weight = j+m.stride, weight*gamma*lambda {
				next := given[j][target]
				if given[j][ended] == 0 {
					next = given[j+m.stride][oldValue]
				}
				want += weight * (float64(given[j][reward]-given[j][oldValue]) + gamma*float64(next))
			}
			if math.Abs(float64(r[advantage])-want) > 1e-4 || math.Abs(float64(r[target]-r[oldValue])-want) > 1e-4 {
				t.Fatalf("transition %d has the advantage %v and the target %v, want %v", i, r[advantage], r[target], want)
			}
		}
	})
}

func TestTheStatusAndTheNormaliserFollowTheTransitions(t *testing.T) {
	const copies, steps = 530, 40 // more than one group of a sum, and than one journal
	run := func(normalised bool) *Body {
		b := bodyWith(Settings{Shared: normalised, Memory: Memory{Every: steps + 1}}, copies, func(b *Body) { newOnPolicy(b) })
		for range steps {
			must(0, b.Step())
		}
		return b
	}
	b, n := run(false), run(true).envs.normaliser()
	records := b.records(copies * steps)
	for i := range b.observations {
		mean, std := stat.PopMeanStdDev(column(records, fields+i), nil)
		if math.Abs(float64(n.Mean[i])-mean) > 1e-4 || math.Abs(float64(n.Std[i])/std-1) > 1e-2 {
			t.Errorf("observation %d is %v ± %v, want %v ± %v", i, n.Mean[i], n.Std[i], mean, std)
		}
	}
	var returns []float64
	for _, r := range records {
		if r[ended] == 1 {
			returns = append(returns, float64(r[reward]*(r[reward]+1)/2))
		}
	}
	if s := b.Report(); s.Episodes != int64(len(returns)) || s.Return != stat.Mean(returns[len(returns)-100:], nil) ||
		float64(b.Probe.Terminations) != floats.Sum(column(records, terminated)) {
		t.Errorf("the status is %+v, with %d terminations", s, b.Probe.Terminations)
	}
}

func TestAnEpochHasEachRecordOnceAndStandardisesEachMinibatch(t *testing.T) {
	for _, c := range []struct{ records, minibatch int }{{1, 4}, {7, 3}, {64, 16}, {1500, 600}} {
		var s *shuffle
		var standard standardiser
		b := bodyWith(Settings{Memory: Memory{Every: c.records}, Centre: true, Scale: true}, 1, func(b *Body) {
			s = newShuffle(newOnPolicy(b).batch, c.minibatch)
			standard = s.standardiser()
		})
		for i := range c.records {
			b.upload(i, []float32{advantage: float32(1e6 + i)})
		}
		var order, inOrder []float64
		for range s.epoch {
			first := len(order)
			picks := make([]uint32, s.size)
			must(0, b.agent.machine.Read(s.picks.Buffer, 0, picks))
			for _, pick := range picks {
				order, inOrder = append(order, float64(pick)), append(inOrder, float64(len(order)))
			}
			mean, std := stat.MeanStdDev(order[first:], nil)
			if mean += 1e6; s.size == 1 {
				mean, std = 0, 1
			}
			standard.measure()
			if got := b.agent.read(standard.words.Buffer, 0, 2); math.Abs(float64(got[0])-mean) > 0.1 || math.Abs(float64(got[1])/std-1) > 1e-4 {
				t.Errorf("%v: got %v, want %v and %v", c, got, mean, std)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(order)), inOrder) {
			t.Errorf("%v: the order is %v", c, order)
		}
		if n := len(order); n > 1000 && max(math.Abs(stat.Correlation(order, inOrder, nil)), math.Abs(stat.Correlation(order[1:], order[:n-1], nil))) > 0.1 {
			t.Errorf("the order is not mixed: %v", order)
		}
	}
}

func filledReplay(settings Memory, copies, steps int) (m *replay, triggers []int64) {
	b := bodyWith(Settings{Memory: settings}, copies, func(b *Body) {
		m, b.train = newReplay(b), func() { triggers = append(triggers, b.Frames()) }
	})
	for range steps {
		must(0, b.Step())
	}
	return m, triggers
}

func TestReplayKeepsTheLatestAndCallsForTraining(t *testing.T) {
	all, _ := filledReplay(Memory{Capacity: 100, Batch: 1, Every: 1}, 3, 7)
	m, triggers := filledReplay(Memory{Capacity: 8, Batch: 200, Every: 4, Start: 5, Fresh: 1}, 3, 7)
	if stream := all.body.records(21); !slices.EqualFunc(m.body.records(8), slices.Concat(stream[16:], stream[13:16]), slices.Equal) {
		t.Errorf("of %v it kept %v", stream, m.body.records(8))
	}
	m.draw()
	if drawn := slices.Compact(slices.Sorted(slices.Values(m.places))); len(drawn) != 8 || drawn[7] != 7 || m.places[199] != 20%8 ||
		!slices.Equal(triggers, []int64{9, 15, 18, 21}) {
		t.Errorf("drew %v, %v last, and trained at %v", drawn, m.places[199], triggers)
	}

	m, _ = filledReplay(Memory{Capacity: 8, Batch: 3, Every: 1, Fresh: 3}, 1, 5)
	m.draw()
	first := slices.Clone(m.places)
	if m.draw(); !slices.Equal(append(first, m.places[1:]...), []uint32{0, 1, 2, 3, 4}) {
		t.Errorf("fresh transitions came as %v and %v", first, m.places)
	}
}

func TestPrioritisedReplayDrawsInProportion(t *testing.T) {
	m, _ := filledReplay(Memory{Capacity: 5, Batch: 60_000, Every: 1, Prioritised: true, Alpha: 0.5, Epsilon: 1}, 1, 3)
	if math.Abs(m.unseen-math.Sqrt(100_001)) > 1e-3 {
		t.Errorf("a new transition has the priority %v", m.unseen)
	}
	for place, err := range []float64{0, -8, 35} { // priorities 1, 3 and 6
		m.priorities.set(place, fold.Value(m.priority(graph.Const(err))))
	}
	shares := make([]float64, 5)
	m.draw()
	for _, place := range m.places {
		shares[place] += 1.0 / 60_000
	}
	if !floats.EqualApprox(shares, []float64{0.1, 0.3, 0.6, 0, 0}, 0.005) || m.priorities.find(1) != 2 {
		t.Errorf("drew the shares %v", shares)
	}
}
