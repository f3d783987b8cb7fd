package cli

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/mujoco"
	"github.com/rollscope/rollscope/internal/device"
)

type simulateCommand struct {
	Model        string `arg:"" help:"A model in MJCF."`
	State        string `required:"" placeholder:"S.npy" help:"The states to start from, as [N, nq + nv]."`
	Control      string `required:"" placeholder:"U.npy" help:"The controls, as [N, T, nu]."`
	Out          string `required:"" placeholder:"OUT.npy" help:"Where to write the state after each control, as [N, T, nq + nv]."`
	ActionRepeat int    `default:"1" placeholder:"R" help:"The physics steps for which each control is held."`
	Backend      string `default:"auto" help:"A back end that 'rollscope devices' lists."`
	JSON         bool   `help:"Print one JSON object."`
}

type simulated struct {
	Backend string `json:"backend"`
	Shape   []int  `json:"shape"`
	BlewUp  int    `json:"blew_up"`
}

func (s *simulateCommand) Run(ctx context.Context, c console) error {
	if err := checkArrayOutput("--out", s.Out, outputKind{"an array from simulate", npy.Simulation.IsOn}, s.Model, s.State, s.Control); err != nil {
		return err
	}
	simulator, rollout, err := s.read()
	if err != nil {
		return err
	}
	backend, err := device.Open(s.Backend, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	states, err := simulator.Rollout(ctx, backend, rollout)
	if err != nil {
		return err
	}

	width, unstable := simulator.StateSize(), 0
	sequences := len(rollout.States) / width
	if err := saveFile(s.Out, npy.Simulation.Encode([]int{sequences, rollout.Steps, width}, states)); err != nil {
		return err
	}
	for n := range sequences {
		if last := states[(n+1)*rollout.Steps*width-1]; math.IsNaN(float64(last)) {
			unstable++
		}
	}
	if unstable > 0 {
		c.warn("%d of %d sequences blew up, and are NaN from there on", unstable, sequences)
	}
	if s.JSON {
		return c.printJSON(simulated{backend.Info().Backend, []int{sequences, rollout.Steps, width}, unstable})
	}
	fmt.Fprintf(c.out, "Wrote %s, of the shape [%d, %d, %d].\n", s.Out, sequences, rollout.Steps, width)
	return nil
}

func (s *simulateCommand) read() (*mujoco.Simulator, mujoco.Rollout, error) {
	var none mujoco.Rollout
	model, err := mjcf.Load(openOnDisk(s.Model))
	if err != nil {
		return nil, none, err
	}
	simulator, err := mujoco.New(model, mujoco.Keeps{})
	if err != nil {
		return nil, none, err
	}
	states, err := readArray(s.State)
	if err != nil {
		return nil, none, err
	}
	controls, err := readArray(s.Control)
	if err != nil {
		return nil, none, err
	}
	rollout, err := simulator.NewRollout(states, controls, s.ActionRepeat)
	return simulator, rollout, err
}

func readArray(path string) (*npy.Array, error) {
	file, err := readFile(path, 8*mujoco.MaxRolloutValues)
	if err != nil {
		return nil, err
	}
	array, err := npy.ParseAllowingEmpty(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return array, nil
}
