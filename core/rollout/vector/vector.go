// Package vector steps many copies of an environment with actions that come from outside, as Gymnasium's vector environments do.
//
// A copy's episodes are those of package rollout for its seed, whatever the other copies do. Its names are not promised.
package vector

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
)

// MaxCopies is the most that are stepped together.
const MaxCopies = 1 << 20

// Autoreset says when a copy whose episode has ended starts the next one. The names are Gymnasium's.
type Autoreset string

// The modes.
const (
	NextStep Autoreset = "NextStep" // in place of its next step
	SameStep Autoreset = "SameStep" // at once
	Disabled Autoreset = "Disabled" // never; it stands still until it is reset
)

// Options say how to step.
type Options struct {
	Copies    int
	Autoreset Autoreset
	Training  bool // as in envs.Use
}

// A Start says what a reset does to one copy.
type Start struct {
	Restart       bool
	Reseed        bool // it then plays Episode of Seed, and not its next one
	Seed, Episode uint32
}

// An Outcome is where the copies stand. All but its observations are those of the last step.
type Outcome struct {
	Observations []float32 // [copy][number]
	Rewards      []float64
	Metrics      []float32 // [metric][copy]

	Terminated, Truncated []bool
	Stepped               []bool // the copy took the step, so its reward and metrics are that step's
	BlewUp                []bool // the step was undone, and the episode truncated

	// Final has the last observation of each episode that ended, in the order of the copies. Only SameStep gives it.
	Final []float32
}

// Copies are the copies of one environment. They serve one goroutine at a time.
type Copies struct {
	// Outcome is overwritten by each Reset and Step.
	Outcome Outcome

	env     *envs.Environment
	options Options
	program *stepper
	machine ir.Machine
	words   []uint32 // for reading a buffer
}

// New compiles the copies. Each must be reset with a seed before the first step.
func New(backend ir.Backend, e *envs.Environment, options Options) (*Copies, error) {
	n := options.Copies
	if n < 1 || n > MaxCopies {
		return nil, fmt.Errorf("the number of copies must be between 1 and %d, not %d", MaxCopies, n)
	}
	if err := e.CheckLength(e.MaxSteps); err != nil {
		return nil, err
	}
	p := newStepper(e, options)
	machine, err := backend.Load(p.Program())
	if err != nil {
		return nil, err
	}
	if err := p.dynamics.Upload(machine); err != nil {
		return nil, errors.Join(err, machine.Close())
	}
	return &Copies{env: e, options: options, program: p, machine: machine, Outcome: Outcome{
		Observations: make([]float32, n*e.Observations), Rewards: make([]float64, n), Metrics: make([]float32, n*len(e.Metrics)),
		Terminated: make([]bool, n), Truncated: make([]bool, n), Stepped: make([]bool, n), BlewUp: make([]bool, n),
	}}, nil
}

// Close frees the back end's memory.
func (c *Copies) Close() error { return c.machine.Close() }

// Reset takes a Start for each copy.
func (c *Copies) Reset(starts []Start) error {
	status := c.program.status
	words, err := c.read(status.Buffer)
	if err != nil {
		return err
	}
	for lane, start := range starts {
		if start.Restart {
			words[status.Word(lane, startingRow)] = math.MaxUint32
		}
		if start.Restart && start.Reseed {
			words[status.Word(lane, seedRow)], words[status.Word(lane, nextEpisodeRow)] = start.Seed, start.Episode
		}
	}
	if err := c.machine.Write(status.Buffer, 0, words); err != nil {
		return err
	}
	return c.run(0)
}

// ErrAction is the cause of an error of Step after which the copies are as they were.
var ErrAction = errors.New("is not an action")

// Step takes actions as [copy][number]. Continuous ones are clipped to their bounds.
func (c *Copies) Step(actions []float32) error {
	if err := c.check(actions); err != nil {
		return err
	}
	if err := c.machine.Write(c.program.actions.Buffer, 0, ir.Words(actions)); err != nil {
		return err
	}
	return c.run(math.MaxUint32)
}

func (c *Copies) check(actions []float32) error {
	choices := c.env.Actions.Discrete
	for i, x := range actions {
		if choices > 0 && !(x >= 0 && x < float32(choices) && x == float32(int(x))) {
			return fmt.Errorf("copy %d: %v %w: those of %s are the whole numbers from 0 to %d", i, x, ErrAction, c.env.ID, choices-1)
		} else if math.IsNaN(float64(x)) {
			return fmt.Errorf("copy %d: NaN %w", i/c.env.Actions.Size(), ErrAction)
		}
	}
	return nil
}

func (c *Copies) run(stepping uint32) error {
	p := c.program
	err := cmp.Or(
		c.machine.Write(p.stepping.Buffer, 0, []uint32{stepping}),
		c.machine.Run(p.kernel, p.kernel.Blocks),
		c.machine.Read(p.observations.Buffer, 0, ir.Words(c.Outcome.Observations)),
	)
	if err != nil {
		return err
	}
	if err := c.readGains(); err != nil {
		return err
	}
	return c.readFinal()
}

func (c *Copies) read(b *ir.Buffer) ([]uint32, error) {
	if len(c.words) < b.Words {
		c.words = make([]uint32, b.Words)
	}
	return c.words[:b.Words], c.machine.Read(b, 0, c.words[:b.Words])
}

func (c *Copies) readGains() error {
	gains, o, n := c.program.gains, &c.Outcome, c.options.Copies
	words, err := c.read(gains.Buffer)
	if err != nil {
		return err
	}
	for first := 0; first < n; first += ir.Lanes {
		block, lanes := ir.Floats(words[first*gains.Len:]), min(ir.Lanes, n-first)
		row := func(i int) []float32 { return block[i*ir.Lanes:][:lanes] }
		for lane, reward := range row(rewardRow) {
			o.Rewards[first+lane] = float64(reward)
		}
		for i, flags := range [...][]bool{terminatedRow: o.Terminated, truncatedRow: o.Truncated, steppedRow: o.Stepped, blewUpRow: o.BlewUp} {
			for lane, x := range row(i) {
				flags[first+lane] = x != 0
			}
		}
		for metric := range c.env.Metrics {
			copy(o.Metrics[metric*n+first:], row(rewardRow+1+metric))
		}
	}
	return nil
}

func (c *Copies) readFinal() error {
	if c.options.Autoreset != SameStep {
		return nil
	}
	o, width := &c.Outcome, c.env.Observations
	o.Final = o.Final[:0]
	var all []uint32
	for lane := range c.options.Copies {
		if !o.Terminated[lane] && !o.Truncated[lane] {
			continue
		}
		if all == nil {
			var err error
			if all, err = c.read(c.program.final.Buffer); err != nil {
				return err
			}
		}
		o.Final = append(o.Final, ir.Floats(all[lane*width:][:width])...)
	}
	return nil
}
