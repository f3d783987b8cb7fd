package mimic

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
)

// dynamics are those of an evaluation. Its episodes never terminate.
type dynamics struct {
	*References
	builder *program.Builder
	goal    bool
}

func (d dynamics) Reset(episode graph.Uint, _ *graph.Random) []graph.Float {
	return d.rowsAt(d.Start(episode))
}

func (d dynamics) rowsAt(cursor graph.Float) []graph.Float {
	return append(slices.Clone(d.At(cursor).State), cursor)
}

func (d dynamics) Observe(state []graph.Float) []graph.Float {
	return d.References.Observe(state, d.goal)
}

func (d dynamics) Step(k *program.Body, state, action, _ program.View, _ *graph.Random) envs.Transition {
	_, t := d.move(k, state, action)
	return t
}

func (d dynamics) move(k *program.Body, state, action program.View) (o Outcome, t envs.Transition) {
	moved := d.builder.Scratch("moved", ir.Float, state.Len)
	k.Copy(moved, state)
	o = d.References.Step(d.builder, k, moved, action)
	t.State, t.Reward, t.Metrics = o.Next(graph.Bool{}), o.Reward(d.goal), o.metrics(d.goal)
	return o, t
}

func (d dynamics) Split(state []float32) (own, reference []float32) {
	cursor := len(state) - 1
	clip, frame := d.Locate(int(state[cursor]))
	return state[:cursor], d.Task.Clips[clip].Frame(frame)
}

// rewarded is the task for an agent that learns from rewards alone, with the two aids of DeepMimic (Peng, Abbeel, Levine and
// van de Panne, 2018): an episode starts at any frame, and ends early. So that ending is never a gain, every reward is positive.
type rewarded struct{ dynamics }

const (
	strayed   = 0.5 // metres of mean distance from the reference, past which an episode ends
	sharpness = 2   // of the reward, as a function of the errors
)

func (r rewarded) Reset(_ graph.Uint, random *graph.Random) []graph.Float {
	header := r.clips.Record(random.Uniform(0, float64(Trained(r.Task))).Uint())
	first, period := header[0], header[1]
	return r.rowsAt(first.Add(random.Uniform(0, 1).Mul(period).Floor()))
}

func (r rewarded) Step(k *program.Body, state, action, _ program.View, _ *graph.Random) envs.Transition {
	o, t := r.move(k, state, action)
	t.Reward = o.Roots().Weighted(1, 0.5, 0.05, 0.01).Times(-sharpness).Exp()
	t.Terminated = o.Distance.Greater(graph.Const(strayed)).Or(o.Fallen)
	t.BlewUp = o.Weighted(1, 1, 1, 1).Less(graph.Const(1e10)).Not()
	return t
}
