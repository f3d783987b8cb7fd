package agent

import (
	"math"
	"math/rand/v2"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Body is an agent's presence in one world. It has its own vector environment, its own memory and its own clock.
type Body struct {
	Status Status
	Probe  Probe

	agent        *Agent
	place        Place
	world        World
	observations int // numbers in an observation
	width        int // of a transition

	actor       *network
	head        policy.Head
	learn       func() // the algorithm's work after each step
	envs        *vectorEnv
	memory      memory
	targets     running      // of the critic, if they are normalised
	temperature *temperature // of SAC

	triggers  int64  // how often the memory has called for training
	ticks     uint32 // how many kernels have run; a coordinate of their random numbers
	variables [variableWords]float32
	buffers   struct{ ticks, variables program.View }
}

// The variables: numbers that the host sets and programs read.
const (
	exploreVariable = iota
	entropyVariable // the weight of entropy in a loss, which is α in SAC
	clipVariable
	targetScaleVariable
	variableWords
)

// The uses of a body's random numbers. Evaluation has others, so its episodes are always fresh.
const (
	useStart = 16 + iota
	useAction
	useStep
	useReset
	useLoss
	useHold
)

var algorithms = map[Algorithm]func(*Body){
	Reinforce: attachReinforce, SARSA: attachSARSA, VanillaDQN: attachDQN, DQN: attachDQN, DoubleDQN: attachDQN,
	ActorCritic: attachActorCritic, PPO: attachPPO, SAC: attachSAC,
}

func newBody(a *Agent, place Place) *Body {
	b := &Body{agent: a, place: place, world: a.worlds[place.World], targets: newRunning(1), Status: NewStatus()}
	b.observations = b.world.Env.Observations
	b.width = fields + 2*b.observations + b.world.Env.Actions.Size()
	b.buffers.ticks, b.buffers.variables = a.builder.Shared("ticks", ir.Uint, 2), a.builder.Shared("variables", ir.Float, variableWords)
	b.head = policy.Categorical
	if b.world.Env.Actions.Discrete == 0 {
		b.head = policy.Normal
	}
	algorithms[a.settings.Algorithm](b) // sets actor, memory and learn
	b.envs = newVectorEnv(b)
	return b
}

func (b *Body) start() {
	b.Status.Rate = b.actor.Rate.Start
	b.envs.start()
}

// Step takes one step in every instance of the environment, and trains if that is due.
func (b *Body) Step() error {
	b.followSchedules()
	transitions := b.envs.step()
	b.Status.Frames += int64(len(transitions))
	b.memory.add(transitions)
	b.followSchedules()
	b.learn()
	return b.agent.err
}

func (b *Body) followSchedules() {
	follow := func(s Schedule, variable int, shown *float64) {
		if s.Shape != "" {
			*shown = s.At(b.Status.Frames)
			b.variables[variable] = float32(*shown)
		}
	}
	follow(b.agent.settings.Explore, exploreVariable, &b.Status.Explore)
	follow(b.agent.settings.Entropy, entropyVariable, &b.Status.EntropyWeight)
	follow(b.agent.settings.Clip, clipVariable, &b.Status.Clip)
}

// Report implements Trainee.
func (b *Body) Report() Status { return b.Status }

// Due reports whether the last step reached a multiple of period, in frames.
func (b *Body) Due(period int64) bool { return b.Status.Frames%period < int64(b.world.NumEnvs) }

// tick prepares for a kernel: it uploads the variables, and moves on to new random numbers.
func (b *Body) tick() {
	b.ticks++
	holds := b.Status.Frames / int64(b.world.NumEnvs) / max(1, b.agent.settings.Hold)
	b.agent.write(b.buffers.ticks, b.ticks, uint32(holds))
	b.agent.write(b.buffers.variables, ir.Words(b.variables[:])...)
}

func (b *Body) variable(i int) graph.Float { return b.buffers.variables.Float(i) }

// MaxEnvs leaves room for a body's number beside a lane's, in one coordinate of the random numbers.
const MaxEnvs = 1 << 16

func (b *Body) random(use uint8) *graph.Random { return b.randomAt(b.buffers.ticks.Uint(0), use) }

func (b *Body) randomAt(clock graph.Uint, use uint8) *graph.Random {
	lane := program.LaneNumber().Add(graph.ConstUint(uint32(b.place.Number * MaxEnvs)))
	return graph.NewRandom(graph.ConstUint(b.agent.seed), lane, clock, use)
}

// hostRandom is a new stream whenever a kernel has run since the last call. So it has no state to save.
func (b *Body) hostRandom() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(b.agent.seed), uint64(b.place.Number)<<32|uint64(b.ticks)))
}

func (b *Body) requireFinite(x float64, what string) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		b.agent.fail(&Diverged{b.Status.Frames, what})
	}
}

// Policy is how the body acts when it does not explore.
func (b *Body) Policy() (*policy.Policy, error) {
	actions := b.world.Env.Actions
	p := &policy.Policy{
		Layers: b.actor.export(b, actions.Discrete+2*len(actions.Low)), Normaliser: b.envs.normaliser(),
		Activation: b.actor.Activation, OutputActivation: b.actor.OutputActivation,
		Head: b.head, Rescale: b.agent.settings.Rescale && actions.Discrete == 0,
		Score: math.NaN(), Frames: b.Status.Frames, Numerics: ir.NumericsVersion,
	}
	p.SetDefinition(b.world.Env.Definition)
	b.agent.check(p)
	return p, b.agent.err
}

// distribution is the one that a network's outputs describe.
func (b *Body) distribution(outputs []graph.Float) nn.Distribution {
	actions := b.world.Env.Actions
	if actions.Discrete > 0 {
		return nn.Categorical(outputs[:actions.Discrete])
	}
	return nn.NewNormal(outputs[:2*len(actions.Low)], b.agent.settings.LogStdFloor)
}

func (b *Body) archive(ar archive.Archive) {
	b.Status.archive(ar)
	archive.Value(ar, "triggers", &b.triggers)
	archive.Value(ar, "ticks", &b.ticks)
	b.targets.archive(ar.In("targets"))
	b.envs.archive(ar.In("copies"))
	b.memory.archive(ar.In("memory"))
	if b.temperature != nil {
		b.temperature.archive(ar.In("temperature"))
	}
}
