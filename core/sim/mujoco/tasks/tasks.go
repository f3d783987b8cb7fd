// Package tasks registers Gymnasium's MuJoCo tasks, as of its version 1.2.3. A task says what is observed and rewarded; all of
// them share the dynamics of package mujoco. Its names are not promised.
package tasks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

func init() {
	for _, t := range []func(v5 bool) task{
		ant, halfCheetah, hopper, humanoid, humanoidStandup, invertedDoublePendulum, invertedPendulum, reacher, swimmer, walker2d,
	} {
		envs.Register(t(false).maker("-v4"), t(true).maker("-v5"))
	}
	envs.Register(pusher().maker("-v5"))
}

// task is one version of one of Gymnasium's tasks.
type task struct {
	name, file          string
	frameSkip, maxSteps int
	keywords            keywords
	rules               func(*setup) rules
}

// keywords are a task's own, with their defaults.
type keywords = map[string]any

// rules are a task with its arguments and its model.
type rules struct {
	keeps   mujoco.Keeps
	reset   func(*graph.Random) (qpos, qvel []graph.Float)
	observe func(*mujoco.Data) []graph.Float
	// The reward is the sum of the terms. Each is also a metric, named as in the info of Gymnasium's v5.
	terms      []term
	terminated func(*mujoco.Data) graph.Bool // or nil
}

type term struct {
	name  string
	value func(step) graph.Float
}

// step is what a reward is worked out from.
type step struct {
	before, after *mujoco.Data
	action        []graph.Float
}

func (t task) maker(version string) envs.Maker {
	all := keywords{"xml_file": envs.File(""), "frame_skip": t.frameSkip, "keyframe": ""}
	maps.Copy(all, t.keywords)
	for _, name := range scaleNames {
		all[name+"_range"] = []float64{1, 1}
	}
	return envs.Maker{ID: t.name + version, Keywords: all, Make: t.make}
}

func (t task) make(in *envs.Input) (*envs.Environment, error) {
	folder, file := mjcf.Builtin, t.file
	if name := envs.Arg[envs.File](in, "xml_file"); name != "" {
		folder, file = in.Files(), string(name)
	}
	model, err := mjcf.Load(folder, file)
	if err != nil {
		return nil, err
	}
	s := &setup{in: in, model: model, task: t.name}
	frameSkip := s.count("frame_skip", mujoco.MaxTimeSteps)
	s.dt = float64(frameSkip) * model.Option.Timestep
	s.start = s.keyframe()
	r, actions, v := t.rules(s), s.actions(), s.variation()
	r.keeps.Scales = v.varies()
	dynamics, err := mujoco.New(model, r.keeps)
	if err := cmp.Or(err, s.err); err != nil {
		return nil, err
	}

	e := &envs.Environment{Actions: actions, MaxSteps: t.maxSteps, Factors: v.factors(), Simulator: &Simulator{dynamics, r, v, frameSkip}}
	e.Observations = len(r.observe(dynamics.Load(make([]graph.Float, dynamics.StateSize()))))
	if e.Observations == 0 {
		return nil, fmt.Errorf("%s would observe nothing of the model %q", t.name, model.Name)
	}
	if fallsForEver(model) {
		e.Notices = []string{fmt.Sprintf("the model %q has no ground to touch, so it falls for ever: its scene may be in another file", model.Name)}
	}
	if s.start.Name != "" {
		e.StartAction = s.start.Ctrl
	}
	e.ObservationLow, e.ObservationHigh = slices.Repeat([]float64{-infinity}, e.Observations), slices.Repeat([]float64{infinity}, e.Observations)
	for _, term := range r.terms {
		e.Metrics = append(e.Metrics, env.Metric{Name: term.name})
	}
	return e, nil
}

// fallsForEver reports whether a free robot can touch nothing that is fixed.
func fallsForEver(m *mjcf.Model) bool {
	fixed := func(geom int) bool {
		body := m.Geoms[geom].Body
		for body != 0 && len(m.Bodies[body].Joints) == 0 {
			body = m.Bodies[body].Parent
		}
		return body == 0
	}
	grounded := slices.ContainsFunc(m.Pairs, func(pair mjcf.Pair) bool { return slices.ContainsFunc(pair.Geoms[:], fixed) })
	return m.Joints[0].Type == mjcf.Free && m.Option.Gravity != [3]float64{} && !grounded
}
