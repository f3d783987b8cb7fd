// Package envstest registers a small compiled environment for tests, whose every result can be worked out by hand.
package envstest

import (
	"io/fs"
	"math"
	"strconv"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
)

// Countdown draws how many steps an episode has left, from 1 to longest, and whether its last step blows up, with the chance
// blow_up. Those two are its state. Each other step pays the number in pay_file, or 1, and reports the action as a metric.
const Countdown = "Countdown-v0"

func init() {
	keywords := map[string]any{"longest": 8, "blow_up": 0.0, "pay_file": envs.File(""), "range": []float64{0, math.Inf(1)}}
	envs.Register(envs.Maker{ID: Countdown, Keywords: keywords, Make: makeCountdown})
}

func makeCountdown(in *envs.Input) (*envs.Environment, error) {
	c := countdown{longest: envs.Arg[int](in, "longest"), blowUp: envs.Arg[float64](in, "blow_up"), pay: 1}
	if name := envs.Arg[envs.File](in, "pay_file"); name != "" {
		text, err := fs.ReadFile(in.Files(), string(name))
		if err != nil {
			return nil, err
		}
		if c.pay, err = strconv.ParseFloat(string(text), 64); err != nil {
			return nil, err
		}
	}
	return &envs.Environment{
		Observations: 2, Actions: env.Actions{Low: []float64{-1}, High: []float64{1}}, MaxSteps: c.longest,
		Metrics: []env.Metric{{Name: "action"}}, Simulator: c,
	}, nil
}

type countdown struct {
	longest     int
	blowUp, pay float64
	builder     *program.Builder
}

func (c countdown) StateSize() int                            { return 2 }
func (c countdown) StepCost() int                             { return 1_000_000 } // so that runs are short
func (c countdown) Upload(ir.Machine) error                   { return nil }
func (c countdown) Observe(state []graph.Float) []graph.Float { return state }

func (c countdown) Place(b *program.Builder, _ envs.Use) envs.Dynamics {
	c.builder = b
	return c
}

func (c countdown) Reset(_ graph.Uint, random *graph.Random) []graph.Float {
	left := random.Uniform(0, float64(c.longest)).Floor().Plus(1)
	return []graph.Float{left, random.Uniform(0, 1).Less(graph.Const(c.blowUp)).Float()}
}

// Step takes an eighth off in each pass of three nested loops, the last of which waits on live.
func (c countdown) Step(k *program.Body, state, action, live program.View, _ *graph.Random) envs.Transition {
	left := c.builder.Scratch("left", ir.Float, 1)
	k.Copy(left, state.At(0))
	k.Loop(2, func(k *program.Body, _ program.Counter) {
		k.Loop(2, func(k *program.Body, _ program.Counter) {
			k.LoopWhile(2, live, func(k *program.Body, _ program.Counter) {
				k.Stage(func(s *program.Stage) { s.Set(left, left.Float(0).Plus(-0.125)) })
			})
		})
	})
	over := left.Float(0).LessEq(graph.Const(0))
	t := envs.Transition{BlewUp: over.And(state.Float(1).Equal(graph.Const(1)))}
	spoil := func(x graph.Float) graph.Float { return graph.Where(t.BlewUp, graph.Const(math.NaN()), x) }
	t.State, t.Metrics = []graph.Float{spoil(left.Float(0)), state.Float(1)}, []graph.Float{spoil(action.Float(0))}
	t.Reward, t.Terminated = spoil(graph.Const(c.pay)), over
	return t
}
