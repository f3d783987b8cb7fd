package train

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
)

const (
	// stepWork is how much an Advance does before it returns: about a millisecond natively, and ten in a browser.
	stepWork = 8_000_000
	// hostWork is what a step costs besides its kernels, in the same unit.
	hostWork = 5000
)

// Session is one training run. It is advanced in short steps, and can be saved between any two.
type Session struct {
	plan    *plan
	agents  []compiled
	bodies  []*body
	elapsed time.Duration // in Advance; it reaches only the logs
}

// body is an agent's body with its evaluations and its logs.
type body struct {
	agent.Trainee
	plan      spec.Body
	name      string
	evaluator *rollout.Evaluator
	episodes  int64 // in an evaluation

	train, eval log
	best        *policy.Policy
	// scored is the policy of the evaluation that the last Advance made, if it made one.
	scored *policy.Policy
}

// Progress is where a session stands after a step.
type Progress struct {
	Frames int64 `json:"frames"` // of all bodies together
	Total  int64 `json:"total"`
	// Checkpoints are the rows that the step added to the logs.
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
}

// Checkpoint is a row of a log. That of an evaluation is the mean return of the greedy policy on a fixed set of episodes.
type Checkpoint struct {
	Body   int           `json:"body"` // among Session.Bodies
	Eval   bool          `json:"eval"`
	Frame  int64         `json:"frame"`
	Return jsonnum.Float `json:"return"`
	// PoseError is set for a character that mimics. It is then the score, and lower is better.
	PoseError jsonnum.Float `json:"pose_error,omitzero"`
}

// Body describes one of a session's bodies.
type Body struct {
	Name string `json:"name"` // empty if it is the only one, and otherwise such as "a0_e1_b0"
	Env  string `json:"env"`
}

// NewSession compiles a spec. The same spec and seed give the same weights on every back end.
func NewSession(backend ir.Backend, from *Spec, seed uint32) (_ *Session, err error) {
	plan, err := from.plan()
	if err != nil {
		return nil, err
	}
	s := &Session{plan: plan}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	var trainees []agent.Trainee
	if s.agents, trainees, err = plan.compile(backend, seed); err != nil {
		return nil, err
	}
	for i, p := range plan.Bodies {
		b := &body{Trainee: trainees[i], plan: p, name: plan.bodyName(i)}
		policy, err := b.Policy()
		if err != nil {
			return nil, err
		}
		settings := plan.evalSettings(p.World, seed)
		b.episodes = settings.Episodes
		if b.evaluator, err = rollout.NewEvaluator(backend, policy, settings); err != nil {
			return nil, err
		}
		s.bodies = append(s.bodies, b)
	}
	return s, nil
}

// Close frees the back end's memory.
func (s *Session) Close() error {
	err := closeAll(s.agents)
	for _, b := range s.bodies {
		err = errors.Join(err, b.evaluator.Close())
	}
	return err
}

// Bodies lists the session's bodies. Only a space session has more than one.
func (s *Session) Bodies() (bodies []Body) {
	for _, b := range s.bodies {
		bodies = append(bodies, Body{Name: b.name[min(1, len(b.name)):], Env: b.plan.World.Env.ID})
	}
	return bodies
}

// Policy is how a body acts now, when it does not explore.
func (s *Session) Policy(body int) (*policy.Policy, error) {
	b := s.bodies[body]
	if b.scored != nil {
		return b.scored, nil
	}
	p, err := b.Policy()
	p.Iteration = b.eval.settled()
	return p, err
}

// Best is a body's policy with the best score at any evaluation so far, the earliest if several tie. It is nil before the first.
func (s *Session) Best(body int) *policy.Policy { return s.bodies[body].best }

func (b *body) direction() policy.Direction { return b.plan.World.Env.Score.Direction }

func (b *body) done() bool { return b.Frames() >= b.plan.MaxFrame }

// Done reports whether every body has reached its last frame.
func (s *Session) Done() bool {
	p := s.progress()
	return p.Frames == p.Total
}

func (s *Session) progress() (p Progress) {
	for _, b := range s.bodies {
		p.Frames, p.Total = p.Frames+min(b.Frames(), b.plan.MaxFrame), p.Total+b.plan.MaxFrame
	}
	return p
}

// History is the session's progress, with every checkpoint so far.
func (s *Session) History() Progress {
	p := s.progress()
	for i, b := range s.bodies {
		p.Checkpoints = append(append(p.Checkpoints, b.train.checkpoints(i, false)...), b.eval.checkpoints(i, true)...)
	}
	return p
}

func (s *Session) work() (total int64) {
	for _, a := range s.agents {
		total += a.Work()
	}
	return total
}

// Advance trains for a few milliseconds, or up to the next checkpoint. An error ends the session; Best still serves afterwards.
func (s *Session) Advance() (Progress, error) {
	began, limit := time.Now(), s.work()+stepWork
	defer func() { s.elapsed += time.Since(began) }()
	var checkpoints []Checkpoint
	for ; len(checkpoints) == 0 && s.work() < limit && !s.Done(); limit -= hostWork {
		for _, b := range s.bodies {
			b.scored = nil // a step may change any body's weights
		}
		i := s.nextBody()
		b := s.bodies[i]
		if err := b.Step(); err != nil {
			return s.progress(), err
		}
		if due := b.Due(s.plan.LogEvery); due || b.done() {
			b.train.add(b.Report(), s.elapsed+time.Since(began), !due)
			checkpoints = append(checkpoints, b.train.latest(i, false))
		}
		if due := b.Due(s.plan.EvalEvery); due || b.done() {
			if err := s.evaluate(b, s.elapsed+time.Since(began), !due); err != nil {
				return s.progress(), err
			}
			checkpoints = append(checkpoints, b.eval.latest(i, true))
		}
	}
	p := s.progress()
	p.Checkpoints = checkpoints
	return p, nil
}

// nextBody picks the body that is furthest behind, so that a longer run starts with the very steps of a shorter one.
func (s *Session) nextBody() int {
	next := -1
	for i, b := range s.bodies {
		if !b.done() && (next < 0 || b.Frames() < s.bodies[next].Frames()) {
			next = i
		}
	}
	return next
}

// evaluate makes an iteration: it scores the body's policy, and logs it.
func (s *Session) evaluate(b *body, elapsed time.Duration, closing bool) (err error) {
	var result *rollout.Result
	if b.scored, result, err = s.score(b); err != nil {
		return err
	}
	if b.direction().Better(b.scored, b.best) {
		b.best = b.scored
	}
	status := b.Report()
	status.Return, status.Replay = float64(result.Metrics["eval/episode_reward"]), math.NaN()
	for name, value := range result.Metrics {
		status.SetMetric(strings.TrimPrefix(name, "eval/episode_"), float64(value))
	}
	b.eval.add(status, elapsed, closing)
	return nil
}

// score returns the body's policy, with the score of those very weights.
func (s *Session) score(b *body) (*policy.Policy, *rollout.Result, error) {
	policy, err := b.Policy()
	if err := cmp.Or(err, b.evaluator.Use(policy)); err != nil {
		return nil, nil, err
	}
	tally, err := b.evaluator.Play(context.Background(), 0, b.episodes, nil)
	if err != nil {
		return nil, nil, err
	}
	result := tally.Result(ir.Info{}, 0, 0)
	policy.Score, policy.Iteration = result.Score(), b.eval.settled()
	return policy, result, nil
}
