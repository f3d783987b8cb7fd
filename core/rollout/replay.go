package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/policy"
)

// maxReplay is the most decisions that a replay keeps.
const maxReplay = 100_000

// Episode is the record of one episode, with a row for each decision.
type Episode struct {
	State   [][]float32 // before each decision, and after the last
	Actions [][]float32
	Rewards []float32
	Return  float32 // to the last bit what an evaluation gives for this episode
}

// Replay plays the episode with the given number again, and records it.
func Replay(ctx context.Context, backend ir.Backend, policy *policy.Policy, settings Settings, episode uint32) (*Episode, error) {
	s, err := NewSimulation(backend, policy, settings, episode)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if decisions := s.evaluator.settings.decisions(); decisions > maxReplay {
		return nil, fmt.Errorf("a replay has at most %d steps, not %d", maxReplay, decisions)
	}
	now, err := s.Now()
	record := &Episode{State: [][]float32{now.State}}
	for now.Live && err == nil {
		now, err = s.Step()
		err = cmp.Or(err, ctx.Err())
		record.State, record.Actions = append(record.State, now.State), append(record.Actions, now.Action)
		record.Rewards, record.Return = append(record.Rewards, now.Reward), now.Return
	}
	if err != nil {
		return nil, err
	}
	return record, nil
}

// Simulation plays one episode a step at a time. Unless it is shoved, it gives the bits that an evaluation does.
type Simulation struct {
	evaluator *Evaluator
	episode   uint32
}

// Moment is a simulation between two decisions.
type Moment struct {
	State []float32
	// Reference is the frame on which a character that mimics should now be.
	Reference []float32
	Live      bool // whether the episode goes on
	Return    float32

	// These are of the last decision. Before the first they are zero.
	Action, Latent []float32
	Reward         float32
	Metrics        map[string]float32 // the environment's own
}

// NewSimulation compiles the episode with the given number, and resets it.
func NewSimulation(backend ir.Backend, policy *policy.Policy, settings Settings, episode uint32) (*Simulation, error) {
	settings.Episodes, settings.Record = 1, false
	settings, environment, err := settings.resolve(policy)
	if err != nil {
		return nil, err
	}
	e, err := load(backend, policy, environment, settings, unrollShape{blocks: 1, passes: 1, recording: true})
	if err != nil {
		return nil, err
	}
	s := &Simulation{e, episode}
	if err := s.Reset(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return s, nil
}

// Close frees the back end's memory.
func (s *Simulation) Close() error { return s.evaluator.Close() }

// Reset goes back to the start of the episode.
func (s *Simulation) Reset() error {
	return s.evaluator.unroll.start(s.evaluator.machine, s.evaluator.settings, int64(s.episode), 1)
}

// Use starts the episode again under another policy with the same network and task, without compiling again.
func (s *Simulation) Use(policy *policy.Policy) error {
	if err := s.evaluator.Use(policy); err != nil {
		return err
	}
	return s.Reset()
}

// Step takes one decision, unless the episode is over.
func (s *Simulation) Step() (Moment, error) {
	if err := s.evaluator.machine.Run(s.evaluator.unroll.advance, 1); err != nil {
		return Moment{}, err
	}
	return s.Now()
}

// Now describes the simulation as it is.
func (s *Simulation) Now() (m Moment, err error) {
	e, u := s.evaluator, s.evaluator.unroll
	rows := func(v program.View) []float32 {
		words, failed := e.read(v, 1)
		err = cmp.Or(err, failed)
		return appendLane(nil, words, v, 0)
	}
	last := rows(u.last)
	m = Moment{State: rows(u.state), Live: math.Float32bits(rows(u.live)[0]) != 0, Return: rows(u.sums)[0], Reward: last[0]}
	m.Metrics = map[string]float32{}
	for i, metric := range e.env.Metrics {
		m.Metrics[metric.Name] = last[1+i] / float32(e.settings.ActionRepeat)
	}
	last = last[u.sums.Len:]
	m.Action, m.Latent = last[:u.action.Len], last[u.action.Len:]
	if w, mimics := u.world.(*mimicWorld); mimics && err == nil {
		cursor := len(m.State) - 1
		m.State, m.Reference = m.State[:cursor], w.references.Frame(int(m.State[cursor]))
	}
	return m, err
}

// Shove gives one body of a character an impulse, in newton seconds on world axes.
func (s *Simulation) Shove(body int, impulse [3]float32) error {
	e, task := s.evaluator, s.evaluator.policy.Task
	if task == nil || body < 0 || body >= len(task.Character.Bodies) {
		return fmt.Errorf("there is no body %d to shove", body)
	}
	words, err := e.read(e.unroll.state, 1)
	if err != nil {
		return err
	}
	for axis, push := range impulse {
		word := &words[e.unroll.state.Word(0, 7*len(task.Character.Bodies)+3*body+axis)]
		*word = math.Float32bits(math.Float32frombits(*word) + push/float32(task.Character.Bodies[body].Mass))
	}
	return e.machine.Write(e.unroll.state.Buffer, 0, words)
}

// appendLane appends a lane's rows of v, given the words of v's buffer.
func appendLane(values []float32, words []uint32, v program.View, lane int) []float32 {
	for row := range v.Len {
		values = append(values, math.Float32frombits(words[v.Word(lane, row)]))
	}
	return values
}
