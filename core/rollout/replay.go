package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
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
	if decisions := s.evaluator.batch.settings.decisions(); decisions > maxReplay {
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

// CheckFilm refuses an environment that does not render.
func CheckFilm(e *envs.Environment) error {
	if e.External {
		return nil
	}
	return fmt.Errorf("%s is built in, and does not render: replay it in the page, or ask for Gymnasium's own with --env python:%[1]s", e.ID)
}

// Film plays the episode with the given number again, shows each of its frames, and gives its return.
func Film(ctx context.Context, backend ir.Backend, p *policy.Policy, settings Settings, episode uint32, show func(envs.Frame) error) (float32, error) {
	settings.Episodes, settings.PerEpisode, settings.Record = 1, true, false
	settings, environment, err := settings.ResolveEnv(p)
	if err != nil {
		return 0, err
	}
	if err := CheckFilm(environment); err != nil {
		return 0, err
	}
	e, err := load(backend, p, environment, settings, 1, show)
	if err != nil {
		return 0, err
	}
	defer e.Close()
	e.batch.settings.Episodes = int64(episode) + 1
	tally, err := e.Play(ctx, int64(episode), 1, nil)
	if err != nil {
		return 0, err
	}
	return tally.listed[0][0], nil
}

// Simulation plays one episode a step at a time. Unless it is shoved, it gives the bits that an evaluation does.
type Simulation struct {
	evaluator *Evaluator
	episode   uint32
}

// Moment is a simulation between two decisions.
type Moment struct {
	State []float32
	// Reference is the state that it should be in, if its environment follows one.
	Reference []float32
	Live      bool // whether the episode goes on
	BlewUp    bool
	Return    float32

	// These are of the last decision. Before the first they are zero.
	Action, Latent []float32
	Reward         float32
	Metrics        map[string]float32 // all but the reward and the factors
}

// NewSimulation compiles the episode with the given number, and resets it.
func NewSimulation(backend ir.Backend, policy *policy.Policy, settings Settings, episode uint32) (*Simulation, error) {
	settings.Episodes, settings.Record = 1, false
	settings, environment, err := settings.ResolveEnv(policy)
	if err != nil {
		return nil, err
	}
	if environment.External {
		return nil, fmt.Errorf("the episodes of %s are played in Python, so they cannot be replayed here; eval --video renders one", environment.ID)
	}
	settings.Record = true // only now, since nothing is kept that the limit on recordings would bound
	e, err := load(backend, policy, environment, settings, 1, nil)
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
	b := &s.evaluator.batch
	b.open(1)
	b.assign(0, s.episode)
	return b.run(0)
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
	if err := s.evaluator.batch.run(1); err != nil {
		return Moment{}, err
	}
	return s.Now()
}

// Now describes the simulation as it is.
func (s *Simulation) Now() (m Moment, err error) {
	e, b := s.evaluator, &s.evaluator.batch
	rows := func(v program.View) []float32 {
		words, failed := b.read(v)
		err = cmp.Or(err, failed)
		return appendLane(nil, words, v, 0)
	}
	last, status := rows(b.last), b.statusOf(0)
	m = Moment{
		State: rows(b.state), Live: status[liveRow*ir.Lanes] != 0, BlewUp: status[blewUpRow*ir.Lanes] != 0,
		Return: rows(b.sums)[0], Reward: last[0], Metrics: map[string]float32{},
	}
	for i, metric := range MetricsOf(e.policy, e.env)[1 : b.sums.Len-len(e.env.Factors)] {
		m.Metrics[metric.Name] = last[1+i] / float32(b.settings.ActionRepeat)
	}
	last = last[b.sums.Len:]
	m.Action, m.Latent = last[:b.action.Len], last[b.action.Len:]
	if follower, ok := envs.Part[envs.Follower](b.dynamics); ok && err == nil {
		m.State, m.Reference = follower.Split(m.State)
	}
	return m, err
}

// Shove gives one body an impulse, in newton seconds on world axes.
func (s *Simulation) Shove(body int, impulse [3]float32) error {
	b := &s.evaluator.batch
	shover, ok := envs.Part[envs.Shover](s.evaluator.env.Simulator)
	if !ok {
		return fmt.Errorf("there is no body %d to shove", body)
	}
	words, err := b.read(b.state)
	if err != nil {
		return err
	}
	state := appendLane(nil, words, b.state, 0)
	if err := shover.Shove(state, body, impulse); err != nil {
		return err
	}
	for row, word := range ir.Words(state) {
		words[b.state.Word(0, row)] = word
	}
	return b.machine.Write(b.state.Buffer, 0, words)
}
