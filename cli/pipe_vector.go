package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout/vector"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

// pipeVectorCommand steps copies of an environment for python/rollscope/_copies.py.
type pipeVectorCommand struct {
	Env string `arg:""`
	envArgFlag
	NumEnvs   int
	Autoreset vector.Autoreset `enum:"NextStep,SameStep,Disabled" default:"Disabled"`
	Training  bool
	Backend   string `default:"auto"`
	Threads   *int
}

// vectorSpaces is the first reply.
type vectorSpaces struct {
	Observations    int             `json:"observations"`
	ObservationLow  []jsonnum.Float `json:"observation_low"`
	ObservationHigh []jsonnum.Float `json:"observation_high"`
	Choices         int             `json:"choices"`
	ActionLow       []float64       `json:"action_low"`
	ActionHigh      []float64       `json:"action_high"`
	MaxSteps        int             `json:"max_steps"`
	Metrics         []string        `json:"metrics"`
}

// The first byte of a request.
const (
	resetRequest = 'r' // four words for each copy follow, as the fields of a vector.Start
	stepRequest  = 's' // the actions follow
)

func (cmd *pipeVectorCommand) Run(c console) error {
	if _, err := envs.Find(cmd.Env); err != nil { // no Python is in use
		return wrongCall{fmt.Errorf("%w\nFor any other, use gymnasium.make_vec", err)}
	}
	e, err := makeEnvironment(cmd.Env, cmd.envArgFlag)
	if err != nil {
		return err
	}
	copies, err := cmd.compile(e)
	if err != nil {
		return wrongCall{err}
	}
	defer copies.Close()
	p := newPipe(c)
	if err := p.send(spacesOf(e)); err != nil {
		return err
	}
	actions, o := make([]float32, cmd.NumEnvs*e.Actions.Size()), &copies.Outcome
	return p.serve(func() error {
		request, err := p.in.ReadByte()
		switch {
		case err != nil:
		case request == resetRequest:
			err = resetCopies(copies, p.in, cmd.NumEnvs)
		case request == stepRequest:
			if _, err = io.ReadFull(p.in, bytesOf(actions)); err == nil {
				err = copies.Step(actions)
			}
		default:
			err = fmt.Errorf("%q is not a request", request)
		}
		if errors.Is(err, vector.ErrAction) {
			return p.refuse(wrongCall{err})
		} else if err != nil {
			return err
		}
		return p.send(nil, bytesOf(o.Observations), bytesOf(o.Rewards), bytesOf(o.Metrics),
			bytesOf(o.Terminated), bytesOf(o.Truncated), bytesOf(o.Stepped), bytesOf(o.BlewUp), bytesOf(o.Final))
	})
}

func makeEnvironment(id string, flag envArgFlag) (*envs.Environment, error) {
	args, err := flag.envArgs()
	if err != nil {
		return nil, err
	}
	e, err := envs.Make(policy.Definition{ID: id, Args: args}, envs.Options{Open: openOnDisk, Shipped: train.Shipped})
	if err != nil {
		return nil, wrongCall{err}
	}
	return e, nil
}

func (cmd *pipeVectorCommand) compile(e *envs.Environment) (*vector.Copies, error) {
	threads := runtime.GOMAXPROCS(0)
	if cmd.Threads != nil {
		if *cmd.Threads < 1 {
			return nil, fmt.Errorf("threads must be at least 1, not %d", *cmd.Threads)
		}
		threads = min(threads, *cmd.Threads)
	}
	backend, err := device.Open(cmd.Backend, threads)
	if err != nil {
		return nil, err
	}
	return vector.New(backend, e, vector.Options{Copies: cmd.NumEnvs, Autoreset: cmd.Autoreset, Training: cmd.Training})
}

func spacesOf(e *envs.Environment) vectorSpaces {
	s := vectorSpaces{
		Observations: e.Observations, Choices: e.Actions.Discrete, ActionLow: e.Actions.Low, ActionHigh: e.Actions.High,
		MaxSteps: e.MaxSteps, Metrics: []string{},
	}
	for i, low := range e.ObservationLow {
		s.ObservationLow = append(s.ObservationLow, jsonnum.Float(low))
		s.ObservationHigh = append(s.ObservationHigh, jsonnum.Float(e.ObservationHigh[i]))
	}
	for _, metric := range e.Metrics {
		s.Metrics = append(s.Metrics, metric.Name)
	}
	return s
}

func resetCopies(copies *vector.Copies, from io.Reader, n int) error {
	words, starts := make([]uint32, 4*n), make([]vector.Start, n)
	if _, err := io.ReadFull(from, bytesOf(words)); err != nil {
		return err
	}
	for i := range starts {
		w := words[4*i:]
		starts[i] = vector.Start{Restart: w[0] != 0, Reseed: w[1] != 0, Seed: w[2], Episode: w[3]}
	}
	return copies.Reset(starts)
}
