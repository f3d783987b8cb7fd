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

	// The algorithm sets these.
	actor       *network
	head        policy.Head
	memory      memory
	transitions program.Table
	ring        int           // how many of its records the memory uses
	train       func()        // is called when the memory is due, and reads back nothing that only a log needs
	report      func(*Status) // does that, for the last call of train
	blends      program.Routine
	targets     *moments     // of the critic, if they are normalised
	temperature *temperature // of SAC

	envs       *vectorEnv
	triggers   int64 // how often the memory has called for training
	unreported bool
	counters   [counterWords]uint32
	variables  [variableWords]float32
	buffers    struct{ counters, variables program.View }
}

// The counters and the variables: numbers that the host sets and programs read.
const (
	tickCounter    = iota // rises before each use of random numbers, and is one of their coordinates
	holdCounter           // the same for ε-greedy's held draws
	recordCounter         // of the step's first transition
	cutCounter            // 1 if the step is the last of a batch
	journalCounter        // the step's place in the journal
	counterWords
)

const (
	exploreVariable = iota
	entropyVariable // the weight of entropy in a loss
	clipVariable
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
	ActorCritic: attachActorCritic, PPO: attachPPO, SAC: attachSAC, RandomAgent: attachRandom,
}

func newBody(a *Agent, place Place) *Body {
	b := &Body{agent: a, place: place, world: a.worlds[place.World], Status: NewStatus()}
	b.observations = b.world.Env.Observations
	b.buffers.counters, b.buffers.variables = a.builder.Shared("counters", ir.Uint, counterWords), a.builder.Shared("variables", ir.Float, variableWords)
	b.head = policy.Categorical
	if b.world.Env.Actions.Discrete == 0 {
		b.head = policy.Normal
	}
	algorithms[a.settings.Algorithm](b)
	b.envs = newVectorEnv(b)
	return b
}

func (b *Body) nextField() int   { return fields + b.observations }
func (b *Body) actionField() int { return fields + 2*b.observations }
func (b *Body) width() int       { return b.actionField() + b.world.Env.Actions.Size() }

func (b *Body) start() {
	b.Status.Rate = b.actor.Rate.Start
	b.envs.start()
}

// Step takes one step in every copy of the environment, and trains if that is due.
func (b *Body) Step() error {
	b.followSchedules()
	b.envs.step(b.memory.next())
	b.Status.Frames += int64(b.world.NumEnvs)
	b.followSchedules()
	if b.memory.add() {
		b.train()
		b.triggers, b.unreported = b.triggers+1, true
	}
	if b.blends != nil && b.Due(b.agent.settings.BlendEvery) {
		b.agent.run(b.blends...)
	}
	// Another body's step would overwrite what the optimisers have to report.
	if b.envs.journal.steps == journalSteps || b.unreported && len(b.agent.Bodies) > 1 {
		b.catchUp()
	}
	return b.agent.err
}

// catchUp reads back what the status shows.
func (b *Body) catchUp() {
	if b.envs.journal.read(); b.unreported {
		b.report(&b.Status)
		b.unreported = false
	}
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
func (b *Body) Report() Status {
	b.catchUp()
	return b.Status
}

// Frames implements Trainee.
func (b *Body) Frames() int64 { return b.Status.Frames }

// Due reports whether the last step reached a multiple of period, in frames.
func (b *Body) Due(period int64) bool { return b.Status.Frames%period < int64(b.world.NumEnvs) }

// tick prepares for a kernel: it uploads the variables, and moves on to new random numbers.
func (b *Body) tick() {
	b.counters[tickCounter]++
	b.counters[holdCounter] = uint32(b.Status.Frames / int64(b.world.NumEnvs) / max(1, b.agent.settings.Hold))
	b.agent.write(b.buffers.counters, b.counters[:]...)
	b.agent.write(b.buffers.variables, ir.Words(b.variables[:])...)
}

func (b *Body) variable(i int) graph.Float { return b.buffers.variables.Float(i) }

const (
	// MaxEnvs leaves room for a body's number beside a lane's, in one coordinate of the random numbers.
	MaxEnvs = 1 << 16
	// MaxTransitions is the most in a memory. A float32 holds each of their numbers exactly.
	MaxTransitions = 10_000_000
)

func (b *Body) random(use uint8) *graph.Random {
	return b.randomAt(program.LaneNumber(), b.buffers.counters.Uint(tickCounter), use)
}

func (b *Body) randomAt(lane, clock graph.Uint, use uint8) *graph.Random {
	return graph.NewRandom(graph.ConstUint(b.agent.seed), lane.Add(graph.ConstUint(uint32(b.place.Number*MaxEnvs))), clock, use)
}

// hostRandom is a new stream whenever a kernel has run since the last call. So it has no state to save.
func (b *Body) hostRandom() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(b.agent.seed), uint64(b.place.Number)<<32|uint64(b.counters[tickCounter])))
}

func (b *Body) requireFinite(x float64, what string) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		b.agent.fail(&Diverged{b.Status.Frames, what})
	}
}

// Policy is how the body acts when it does not explore.
func (b *Body) Policy() (*policy.Policy, error) {
	b.catchUp()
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
	b.catchUp()
	b.Status.archive(ar)
	archive.Value(ar, "triggers", &b.triggers)
	archive.Value(ar, "ticks", &b.counters[tickCounter])
	b.envs.archive(ar.In("copies"))
	b.memory.archive(ar.In("memory"))
	if ar.Loading() && !ar.Failed() && b.world.Env.External { // its episodes were not saved
		b.envs.restart()
		b.memory.interrupt()
	}
	if b.targets != nil {
		b.targets.archive(ar.In("targets"))
	}
	if b.temperature != nil {
		b.temperature.archive(ar.In("temperature"))
	}
}
