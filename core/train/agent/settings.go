package agent

import (
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Algorithm names a way of learning.
type Algorithm string

// The algorithms, under SLM Lab's names.
const (
	RandomAgent Algorithm = "Random"
	Reinforce   Algorithm = "Reinforce"
	SARSA       Algorithm = "SARSA"
	VanillaDQN  Algorithm = "VanillaDQN"
	DQN         Algorithm = "DQN"
	DoubleDQN   Algorithm = "DoubleDQN"
	ActorCritic Algorithm = "ActorCritic"
	PPO         Algorithm = "PPO"
	SAC         Algorithm = "SoftActorCritic"
)

// Exploration is how an agent turns its network's outputs into actions while it trains.
type Exploration string

// The ways of exploring, under SLM Lab's names. Settings.Explore gives ε or the temperature.
const (
	Sample        Exploration = "default"
	Random        Exploration = "random"
	EpsilonGreedy Exploration = "epsilon_greedy"
	Boltzmann     Exploration = "boltzmann"
)

// Settings describe an agent. Package spec fills them in and checks them; docs/reference/specs.md gives each one's key.
type Settings struct {
	Algorithm Algorithm
	Gamma     float64
	Memory    Memory
	// Actor is the network that acts. Critic is the other, for the algorithms that have one, unless Shared makes it a second
	// head of the actor.
	Actor, Critic Net
	Shared        bool
	// Probed readies the measures of a Probe. No spec sets it.
	Probed bool

	Exploration Exploration
	Explore     Schedule
	Hold        int64   // for how many steps ε-greedy keeps its coin and its random action
	Greedy      bool    // the distribution over actions has all its mass on the largest output
	Rescale     bool    // continuous actions are scaled from between −1 and 1
	LogStdFloor float64 // of continuous actions

	// Policy gradients.
	Lambda                   float64
	Bootstrap                bool // from the critic, where a run of steps ends without terminating
	Centre, Scale            bool // the advantages, by their mean and their deviation
	Entropy                  Schedule
	PolicyWeight             float64
	ValueWeight              float64
	NormaliseTargets         bool
	Clip                     Schedule
	ClipValue                bool
	Epochs, Minibatch        int
	StandardiseEachMinibatch bool

	// Learning from a replay memory.
	Batches, StepsPerBatch int     // at each trigger
	Blend                  float64 // the online network's share in an update of its target
	BlendEvery             int64   // frames
	Temperature            Temperature
	PolicyDelay            int64
}

// Temperature is how SAC weighs entropy.
type Temperature struct {
	Fixed         *float64 // nil if α is tuned
	TargetEntropy *float64 // nil for the default
	Low, High     float64  // of ln α
	Rate          LearningRate
}

// Memory says what an agent keeps and when it trains.
type Memory struct {
	// Every counts finished episodes if Episodic is set, frames for a replay memory, and otherwise steps of all instances at once.
	Every    int
	Episodic bool

	// Of a replay memory, which has a Capacity.
	Capacity, Batch int
	Start           int64 // frames before the first trigger
	Fresh           int   // how many of a batch may be transitions that no batch has been given yet
	Prioritised     bool
	Alpha, Epsilon  float64 // a priority is (|error| + Epsilon)^Alpha
}

// Net describes a network and how it is trained.
type Net struct {
	// Hidden is the layers that all of an agent's environments share. Heads and Tails, if not nil, hold the layers before and
	// after them for each environment.
	Hidden                       []int
	Heads, Tails                 [][]int
	Activation, OutputActivation string
	Dueling                      bool
	Initialiser                  string
	OutputGain                   float64  // if not 0, the last layer starts orthogonal with this gain
	LogStd                       *float64 // if not nil, the start of a deviation that does not depend on the state

	Loss Loss
	Rule nn.Rule
	Rate LearningRate
}

// World is an environment as an agent trains in it.
type World struct {
	Env      *envs.Environment
	NumEnvs  int
	MaxSteps int
	Frames   int64 // the length of the run

	NormaliseObservations bool
	ClipObservations      float64 // 0 for no limit
	RewardScale           float64
	RewardSign            bool
	NormaliseRewards      bool
	LowReward, HighReward float64
}
