package envs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// The arguments, under SLM Lab's names, with which any environment shows its last few observations at once.
const (
	FrameOpKey  = "frame_op"
	FrameLenKey = "frame_op_len"

	maxFrames = 64
)

// makeStacked is Make for a definition that has those arguments. A dense layer sees concat and stack alike.
func makeStacked(d policy.Definition, options Options) (*Environment, error) {
	op, length := d.Args[FrameOpKey], d.Args[FrameLenKey]
	d.Args = maps.Clone(d.Args)
	delete(d.Args, FrameOpKey)
	delete(d.Args, FrameLenKey)
	e, err := Make(d, options)
	count, _ := convert(length, 0)
	frames, _ := count.(int)
	switch {
	case err != nil:
		return nil, err
	case op != "concat" && op != "stack":
		return nil, &ArgError{FrameOpKey, fmt.Sprintf(`must be "concat" or "stack", not %s`, Show(op))}
	case frames < 1 || frames > maxFrames:
		return nil, &ArgError{FrameLenKey, fmt.Sprintf("must be a whole number from 1 to %d, not %s", maxFrames, Show(length))}
	case e.Task != nil:
		return nil, &ArgError{FrameOpKey, "is not supported for a character that mimics"}
	}
	e.Definition = e.With("", map[string]any{FrameOpKey: op, FrameLenKey: Storable(frames)})
	e.Simulator = stacked{e.Simulator, e.Observations, frames}
	e.Observations *= frames
	e.ObservationLow, e.ObservationHigh = slices.Repeat(e.ObservationLow, frames), slices.Repeat(e.ObservationHigh, frames)
	if len(e.ObservationLow) == 0 {
		e.ObservationLow, e.ObservationHigh = nil, nil
	}
	return e, nil
}

// stacked is a Simulator whose state is another's, followed by its earlier observations from the oldest on. An episode starts with
// the first one in each place.
type stacked struct {
	Simulator
	observations, frames int
}

func (s stacked) StateSize() int { return s.Simulator.StateSize() + (s.frames-1)*s.observations }

func (s stacked) Place(b *program.Builder, use Use) Dynamics {
	return stackedDynamics{s.Simulator.Place(b, use), s}
}

// Record implements Recorder.
func (s stacked) Record(state []float32) []float32 {
	return (&Environment{Simulator: s.Simulator}).Record(state[:s.Simulator.StateSize()])
}

type stackedDynamics struct {
	Dynamics
	of stacked
}

func (d stackedDynamics) Reset(episode graph.Uint, random *graph.Random) []graph.Float {
	state := d.Dynamics.Reset(episode, random)
	return slices.Concat(state, slices.Repeat(d.Dynamics.Observe(state), d.of.frames-1))
}

func (d stackedDynamics) Observe(state []graph.Float) []graph.Float {
	own := d.of.Simulator.StateSize()
	return slices.Concat(state[own:], d.Dynamics.Observe(state[:own]))
}

func (d stackedDynamics) Step(k *program.Body, state, action, live program.View, random *graph.Random) Transition {
	t := d.Dynamics.Step(k, state.Slice(0, d.of.Simulator.StateSize()), action, live, random)
	t.State = slices.Concat(t.State, d.Observe(state.Floats())[d.of.observations:])
	return t
}

// Part is a Simulator or Dynamics as one of its optional kinds, if it or the one whose frames it stacks is that.
// Such a part finds its own state at the start of the one that it is given.
func Part[T any](of any) (T, bool) {
	if part, ok := of.(T); ok {
		return part, true
	}
	switch s := of.(type) {
	case stacked:
		return Part[T](s.Simulator)
	case stackedDynamics:
		return Part[T](s.Dynamics)
	}
	return *new(T), false
}
