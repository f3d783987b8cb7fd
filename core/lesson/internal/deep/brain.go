package deep

import (
	"hash"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
)

// brain is a snapshot of a trainer's networks.
type brain struct {
	trainer *trainer
	policy  *policy.Policy
	critic  []policy.Layer // or nil
}

func hashLayers(h hash.Hash, layers []policy.Layer) {
	for _, l := range layers {
		demo.Hash(h, l.Weights)
		demo.Hash(h, l.Bias)
	}
}

func (b *brain) Hash(h hash.Hash) { hashLayers(h, slices.Concat(b.policy.Layers, b.critic)) }

func (b *brain) Learned() (demo.Learned, error) {
	stage, look := b.trainer.stage, b.trainer.look
	centre := func(a demo.Axis, cell int) float32 {
		return a.Low + float32((a.High-a.Low)*(float32(cell)+0.5)/mapSide)
	}
	states := make([]demo.Numbers, mapSide*mapSide)
	for i := range states {
		states[i] = make(demo.Numbers, stage.size)
		states[i][look.x.Index], states[i][look.y.Index] = centre(look.x, i%mapSide), centre(look.y, i/mapSide)
	}
	l := demo.Learned{Kind: "map", X: look.x, Y: look.y, Columns: mapSide, Rows: mapSide, Slice: look.slice}
	for _, thought := range stage.consider(b, 0, 0, states...) {
		if l.Actions = append(l.Actions, thought[preferredRow]); stage.kind == demo.Probability {
			l.Confidence = append(l.Confidence, slices.Max(thought[outputRows:]))
		}
		if stage.kind == demo.Value || b.critic != nil {
			l.Values = append(l.Values, thought[valueRow]/float32(b.trainer.world.RewardScale))
		}
	}
	l.Low, l.High = l.Values.Span()
	return l, stage.err
}

func (b *brain) Play(episode uint32) (demo.Game, error) {
	stage := b.trainer.stage
	return &game{brain: b, episode: episode, state: stage.start(episode)}, stage.err
}

type game struct {
	*brain
	episode uint32
	steps   int
	state   demo.Numbers
}

func (g *game) Now() demo.Moment { return demo.Moment{State: g.state} }

func (g *game) Decide() (demo.Decision, error) {
	stage := g.trainer.stage
	thought := stage.consider(g.brain, g.episode, g.steps, g.state)[0]
	return demo.Decision{Action: thought[takenRow], Outputs: thought[outputRows:], Kind: stage.kind}, stage.err
}

func (g *game) Step(action float32) (reward float32, ending string, _ error) {
	t := g.trainer
	move, terminated := t.stage.apply(g.episode, g.steps, g.state, action)
	switch g.state, g.steps = move.Next, g.steps+1; {
	case terminated && t.look.goal == "":
		ending = t.look.failure(g.state)
	case terminated:
		ending = t.look.goal
	case g.steps == t.world.MaxSteps:
		ending = t.look.truncated
	}
	return move.Reward, ending, t.stage.err
}
