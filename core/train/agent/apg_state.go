package agent

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// APGSettings describe the training of a policy that mimics. docs/reference/algorithms.md gives each one's key.
type APGSettings struct {
	Net           Net
	EncoderHidden []int
	Latents       int // 0 for no encoder
	StartStd      float64

	NumEnvs, Horizon int
	// Weights are those of the errors in position, rotation, velocity and spin (or of their Roots), and of mimic.Outcome.Turn.
	Weights        [5]float64
	FootWeight     float64 // of mimic.Outcome.FootError, or of its root
	Roots          bool
	Beta           float64 // the weight of the latent's divergence
	Gamma          float64 // the share of a gradient that passes from one step to the one before
	ReplayDistance float64
	GoOn           float64 // the chance that an environment goes on from where it was
	FromFirst      float64 // the chance that any other starts in the first few frames of its clip
	Nudge          float64 // the deviation of the speed added at a start
}

// leastStd keeps an observation that hardly varies in training from being magnified when it does.
const leastStd = 0.02

// APG trains one policy to follow a task's motions.
type APG struct {
	engine
	settings   APGSettings
	definition policy.Definition
	seed       uint32
	status     Status
	skipped    int
	observed   running
	seesGoal   bool
	ownSize    int // how many of the observations the policy takes. An encoder takes them all.

	references           *mimic.References
	actor                *nn.Actor
	optimiser            *nn.Optimiser
	gradient             program.Routine
	starts, rows, totals sheet
	updates              program.View
}

// Untrained is the policy that NewAPG starts from. It compiles nothing.
func Untrained(settings APGSettings, e *envs.Environment, seed uint32) *policy.Policy {
	_, first := drawAPG(settings, e, seed)
	return first
}

// drawAPG draws the first weights.
func drawAPG(settings APGSettings, e *envs.Environment, seed uint32) (*APG, *policy.Policy) {
	task := e.Task
	a := &APG{
		settings: settings, definition: e.Definition, seed: seed, status: NewStatus(),
		observed: newRunning(e.Observations), seesGoal: mimic.SeesGoal(e), ownSize: e.Observations,
	}
	if settings.Latents > 0 {
		a.ownSize, _ = mimic.Observations(task, true)
	}
	a.references = mimic.NewReferences(&a.builder, task, settings.Horizon)

	random := rand.New(rand.NewPCG(uint64(seed), 0))
	layers := a.initialise(random, a.ownSize+settings.Latents, settings.Net.Hidden, task.Character.Actions())
	if settings.Latents > 0 {
		layers = append(layers, a.initialise(random, e.Observations, settings.EncoderHidden, settings.Latents)...)
	}
	return a, a.describe(layers)
}

// NewAPG compiles the training, from the first weights.
func NewAPG(backend ir.Backend, settings APGSettings, e *envs.Environment, seed uint32) (*APG, error) {
	a, first := drawAPG(settings, e, seed)
	b, blocks := &a.builder, ir.Blocks(settings.NumEnvs)
	a.actor = nn.NewActor(b, first)
	a.optimiser = nn.NewOptimiser(b, a.actor.Parameters, settings.Net.Rule)
	a.starts, a.rows = a.sheet("starts", settings.NumEnvs, startRows), a.sheet("rows", settings.NumEnvs, mimic.Rows(e.Task))
	a.totals, a.updates = a.sheet("totals", settings.NumEnvs, totalRows+2*e.Observations), b.Shared("updates", ir.Uint, 1)
	loss := b.Scratch("loss", ir.Float, 1)
	gradient := b.Gradient(program.Objective{
		Name: "unroll", Blocks: blocks, Loss: loss, Parameters: []program.View{a.actor.Parameters.View},
		Forward: func(k *program.Body) { a.unroll(k, loss) },
	})
	a.gradient = slices.Concat(gradient.Routine, program.Routine{a.optimiser.Collect(b, gradient.Parameters[0])})

	var err error
	if a.machine, err = backend.Load(b.Program()); err != nil {
		return nil, err
	}
	if err := cmp.Or(a.actor.Upload(a.machine, first), a.references.Upload(a.machine)); err != nil {
		return nil, cmp.Or(err, a.Close())
	}
	a.status.Rate = settings.Net.Rate.Start
	return a, nil
}

// initialise draws a network that gives the means and the deviations of a normal distribution.
func (a *APG) initialise(random *rand.Rand, inputs int, hidden []int, dimensions int) (layers []policy.Layer) {
	net := a.settings.Net
	for _, shape := range nn.Chain(slices.Concat([]int{inputs}, hidden, []int{2 * dimensions})...) {
		layers = append(layers, nn.Initialise(random, shape, net.Initialiser, nn.Gain(net.Activation)))
	}
	last := &layers[len(layers)-1]
	if net.OutputGain != 0 {
		*last = nn.Initialise(random, nn.Shape{In: last.In, Out: last.Out}, "orthogonal_", net.OutputGain)
	}
	for i := range dimensions { // the inverse of softplus
		last.Bias[dimensions+i] = float32(fold.Value(graph.Const(a.settings.StartStd).Exp().Plus(-1).Log()))
	}
	return layers
}

func (a *APG) random(step graph.Uint, use uint8) *graph.Random {
	clock := a.updates.Uint(0).Mul(graph.ConstUint(uint32(a.settings.Horizon))).Add(step)
	return graph.NewRandom(graph.ConstUint(a.seed), program.LaneNumber(), clock, use)
}

// describe makes a policy of the current normalisers and the given layers, which are the policy's and then the encoder's.
func (a *APG) describe(layers []policy.Layer) *policy.Policy {
	ofPolicy := min(len(layers), len(a.settings.Net.Hidden)+1)
	p := &policy.Policy{
		Normaliser: a.observed.normaliser(a.ownSize, leastStd, 0), Layers: layers[:ofPolicy],
		Activation: a.settings.Net.Activation, Head: policy.TanhSoftplus,
		Score: math.NaN(), Frames: a.status.Frames, Numerics: ir.NumericsVersion,
	}
	p.SetDefinition(a.definition)
	if a.settings.Latents > 0 {
		p.Encoder = &policy.Encoder{Normaliser: a.observed.normaliser(len(a.observed.mean), leastStd, 0), Layers: layers[ofPolicy:]}
	}
	return p
}

// Policy implements Trainee.
func (a *APG) Policy() (*policy.Policy, error) {
	layers, err := a.actor.Parameters.Download(a.machine)
	a.fail(err)
	p, s := a.describe(layers), a.status
	p.Training = map[string]float64{"loss": s.Loss, "grad_norm": s.GradientNorm, "pose_error": s.PoseError, "replay": s.Replay}
	a.check(p)
	return p, a.err
}

// Frames implements Trainee.
func (a *APG) Frames() int64 { return a.status.Frames }

// Report implements Trainee.
func (a *APG) Report() Status { return a.status }

// Due implements Trainee.
func (a *APG) Due(period int64) bool {
	return a.status.Frames%period < int64(a.settings.NumEnvs*a.settings.Horizon)
}

// Archive lists everything on which further training depends.
func (a *APG) Archive(ar archive.Archive) {
	a.status.archive(ar)
	archive.Value(ar, "skipped", &a.skipped)
	a.observed.archive(ar.In("observed"))
	a.actor.Parameters.Archive(ar.In("weights"), a.machine)
	a.optimiser.Archive(ar.In("optimiser"), a.machine)
	a.rows.archive(ar, "rows", a.settings.NumEnvs)
	a.fail(a.actor.UploadNormalisers(a.machine, a.describe(nil)))
	ar.Fail(a.err)
}
