package deep

import (
	"hash"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
)

// snapshot is a classic experiment's networks at one moment.
type snapshot struct {
	of     *classic
	policy *policy.Policy
	critic []policy.Layer // or nil
}

func hashLayers(h hash.Hash, layers []policy.Layer) {
	for _, l := range layers {
		demo.Hash(h, l.Weights)
		demo.Hash(h, l.Bias)
	}
}

func (s *snapshot) Hash(h hash.Hash) { hashLayers(h, slices.Concat(s.policy.Layers, s.critic)) }

func (s *snapshot) Learned() (demo.Learned, error) {
	in, x, y := s.of.inspector, s.of.x, s.of.y
	centre := func(a demo.Axis, cell int) float32 {
		return a.Low + float32((a.High-a.Low)*(float32(cell)+0.5)/mapSide)
	}
	states := make([]demo.Numbers, mapSide*mapSide)
	for i := range states {
		states[i] = make(demo.Numbers, in.stateSize)
		states[i][x.Index] = centre(x, i%mapSide)
		states[i][y.Index] = centre(y, i/mapSide)
	}
	l := demo.Learned{Kind: "map", X: x, Y: y, Columns: mapSide, Rows: mapSide, Slice: s.of.slice}
	for _, rows := range in.decide(s, 0, 0, states...) {
		l.Actions = append(l.Actions, rows[preferredRow])
		if in.kind == demo.Probability {
			l.Confidence = append(l.Confidence, slices.Max(rows[outputRows:]))
		}
		if in.kind == demo.Value || s.critic != nil {
			l.Values = append(l.Values, rows[valueRow]/float32(s.of.learner.World.RewardScale))
		}
	}
	l.Low, l.High = l.Values.Span()
	return l, in.err
}

func (s *snapshot) Play(number uint32) (demo.Episode, error) {
	in := s.of.inspector
	state := in.reset(number)
	return &episode{snapshot: s, number: number, state: state}, in.err
}

type episode struct {
	*snapshot
	number uint32
	steps  int
	state  demo.Numbers
}

func (e *episode) Now() demo.Moment { return demo.Moment{State: e.state} }

func (e *episode) Decide() (demo.Decision, error) {
	in := e.of.inspector
	rows := in.decide(e.snapshot, e.number, e.steps, e.state)[0]
	return demo.Decision{Action: rows[takenRow], Outputs: rows[outputRows:], Kind: in.kind}, in.err
}

func (e *episode) Step(action float32) (reward float32, ending string, _ error) {
	c := e.of
	transition, terminated := c.inspector.step(e.number, e.steps, e.state, action)
	e.state = transition.Next
	e.steps++
	switch {
	case terminated && c.goal == "":
		ending = c.failure(e.state)
	case terminated:
		ending = c.goal
	case e.steps == c.learner.World.MaxSteps:
		ending = c.truncated
	}
	return transition.Reward, ending, c.inspector.err
}
