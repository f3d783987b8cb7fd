package tasks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// setup gives a task its arguments and the parts of its model. It keeps the first fault, so that rules need not check each.
type setup struct {
	in    *envs.Input
	model *mjcf.Model
	task  string
	dt    float64  // the seconds in a step
	start mjcf.Key // to which a reset adds noise
	err   error
}

func (s *setup) refuse(key, format string, args ...any) {
	s.err = cmp.Or(s.err, error(&envs.ArgError{Key: key, Problem: fmt.Sprintf(format, args...)}))
}

func (s *setup) flag(key string) bool { return envs.Arg[bool](s.in, key) }

func (s *setup) number(key string) float64 {
	x := envs.Arg[float64](s.in, key)
	if math.IsInf(float64(float32(x)), 0) {
		s.refuse(key, "must be finite")
	}
	return x
}

func (s *setup) count(key string, most int) int {
	n := envs.Arg[int](s.in, key)
	if n < 1 || n > most {
		s.refuse(key, "must be from 1 to %d, not %d", most, n)
	}
	return n
}

func (s *setup) interval(key string) interval {
	bounds := envs.Arg[[]float64](s.in, key)
	if bounds[0] > bounds[1] {
		s.refuse(key, "must have its lower bound first")
	}
	return interval{bounds[0], bounds[1]}
}

// need refuses a model that lacks something which the task reads.
func (s *setup) need(has bool, what string) {
	if !has {
		s.refuse("xml_file", "does not suit %s, which needs %s", s.task, what)
	}
}

func (s *setup) needDofs(n int) {
	s.need(len(s.model.Dofs) >= n, fmt.Sprintf("at least %d degrees of freedom", n))
}

func (s *setup) findBody(name string) int {
	return slices.IndexFunc(s.model.Bodies, func(b mjcf.Body) bool { return b.Name == name })
}

func (s *setup) body(name string) int {
	id := s.findBody(name)
	s.need(id >= 0, fmt.Sprintf("a body named %q", name))
	return id
}

// bodyArg reads a body's name or number.
func (s *setup) bodyArg(key string) int {
	id := -1
	switch value := envs.Arg[any](s.in, key).(type) {
	case nil:
		id = 1
	case string:
		id = s.findBody(value)
	case float64:
		if value == math.Trunc(value) {
			id = int(value)
		}
	}
	if id < 0 || id >= len(s.model.Bodies) {
		s.refuse(key, "must be the name or the number of one of the model's bodies")
	}
	return id
}

// keyframe is the one that the argument names, or else qpos0 at rest.
func (s *setup) keyframe() mjcf.Key {
	key, err := s.model.Start(envs.Arg[string](s.in, "keyframe"))
	if err != nil {
		s.refuse("keyframe", "must be one of the model's, which are %q", s.model.KeyNames())
	}
	if key.PlacesMocap {
		s.refuse("keyframe", "places mocap bodies (mpos, mquat), which is not supported")
	}
	return key
}

// actions are the ranges of the actuators' controls.
func (s *setup) actions() (actions env.Actions) {
	s.need(len(s.model.Actuators) > 0, "an actuator")
	for _, a := range s.model.Actuators {
		if a.CtrlRange == nil {
			s.err = cmp.Or(s.err, a.Errorf("a task needs each actuator's ctrlrange, which is the range of its action"))
			continue
		}
		actions.Low, actions.High = append(actions.Low, a.CtrlRange[0]), append(actions.High, a.CtrlRange[1])
	}
	return actions
}
