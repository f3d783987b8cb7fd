package deep

import (
	"errors"
	"fmt"
	"hash"
	"strconv"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
)

// humanoid learns the clip of a shipped policy, by gradients through its physics. It measures reward and pose_error, both
// as means over one greedy episode.
type humanoid struct {
	backend  ir.Backend
	settings agent.APGSettings
	env      *envs.Environment
	seed     uint32
	total    int64
	// learner is compiled at the first step. That takes a browser seconds, in which the untrained character can be watched.
	learner *agent.APG
	shipped *performance
	// simulations has one for each size of network, since the shipped policy's may differ from the learner's.
	simulations map[string]*rollout.Simulation
}

func newHumanoid(backend ir.Backend, plan *spec.Plan, seed uint32) (demo.Experiment, error) {
	shipped, err := train.Shipped(plan.Bodies[0].World.Env.Motions()[0])
	if err != nil {
		return nil, err
	}
	h := &humanoid{
		backend: backend, settings: *plan.APG, env: plan.Bodies[0].World.Env, seed: seed, total: plan.Bodies[0].MaxFrame,
		simulations: map[string]*rollout.Simulation{},
	}
	h.shipped = &performance{humanoid: h, policy: shipped}
	return h, nil
}

func (h *humanoid) Close() (err error) {
	if h.learner != nil {
		err = h.learner.Close()
	}
	for _, s := range h.simulations {
		err = errors.Join(err, s.Close())
	}
	return err
}

func (h *humanoid) Outline() demo.Outline {
	who := h.shipped.policy.Task.Character
	return demo.Outline{
		Scene: h.env.ID, Total: h.total, Stride: int64(h.settings.NumEnvs * h.settings.Horizon),
		StepsPerSecond: 1 / who.World.Step, Actions: []demo.Action{}, Character: who,
	}
}

// Shipped is the policy that was trained beforehand.
func (h *humanoid) Shipped() demo.Snapshot { return h.shipped }

func (h *humanoid) Step(bool) (_ *demo.Move, err error) {
	if h.learner == nil {
		if h.learner, err = agent.NewAPG(h.backend, h.settings, h.env, h.seed); err != nil {
			return nil, err
		}
	}
	return nil, h.learner.Step()
}

func (h *humanoid) Freeze() (demo.Snapshot, error) {
	if h.learner == nil {
		return &performance{humanoid: h, policy: agent.Untrained(h.settings, h.env, h.seed)}, nil
	}
	policy, err := h.learner.Policy()
	return &performance{humanoid: h, policy: policy}, err
}

func (h *humanoid) Measure(now demo.Snapshot) (map[string]float64, error) {
	moments, err := now.(*performance).perform()
	if err != nil {
		return nil, err
	}
	sum, steps := 0.0, float64(len(moments)-1)
	for _, m := range moments[1:] {
		sum += float64(m.Metrics["pose_error"])
	}
	return map[string]float64{"reward": float64(moments[len(moments)-1].Return) / steps, "pose_error": sum / steps}, nil
}

func (h *humanoid) Remark(curve demo.Curve, _ bool) demo.Remarks {
	poses := curve["pose_error"]
	remarks := demo.Remarks{Figures: []demo.Figure{{Label: "Pose error", Text: demo.Show(poses[len(poses)-1]) + " m"}}}
	if h.learner == nil {
		remarks.Notice = "The first step compiles the gradient of the physics, which takes a few seconds."
	} else {
		remarks.Figures = append(remarks.Figures, demo.Figure{Label: "Updates", Text: demo.Show(float64(h.learner.Report().Updates))})
	}
	return remarks
}

// performance is a policy with its one episode, which has no luck in it.
type performance struct {
	humanoid *humanoid
	policy   *policy.Policy
	moments  []rollout.Moment // once it has been performed
}

func (p *performance) Hash(h hash.Hash) { hashLayers(h, p.policy.Layers) }

func (p *performance) perform() ([]rollout.Moment, error) {
	if p.moments != nil {
		return p.moments, nil
	}
	h, network := p.humanoid, p.policy.Network()
	steps := len(p.policy.Task.Clips[0].Frames) - 2 // the step onto the last frame puts the character back on the first
	if h.simulations[network] == nil {
		s, err := rollout.NewSimulation(h.backend, p.policy, rollout.Settings{EpisodeLength: steps}, 0)
		if err != nil {
			return nil, err
		}
		h.simulations[network] = s
	}
	s, moments := h.simulations[network], make([]rollout.Moment, steps+1)
	if err := s.Use(p.policy); err != nil {
		return nil, err
	}
	var err error
	moments[0], err = s.Now()
	for i := 1; i <= steps && err == nil; i++ {
		moments[i], err = s.Step()
	}
	if err == nil {
		p.moments = moments
	}
	return moments, err
}

func (p *performance) Learned() (demo.Learned, error) {
	moments, err := p.perform()
	if err != nil {
		return demo.Learned{}, err
	}
	l := demo.Learned{Kind: "bars", Caption: "Pose error at each frame of the motion (m)"}
	for i, m := range moments[1:] {
		l.Labels, l.Values = append(l.Labels, strconv.Itoa(i+1)), append(l.Values, m.Metrics["pose_error"])
	}
	_, l.High = l.Values.Span()
	return l, nil
}

func (p *performance) Play(uint32) (demo.Game, error) {
	moments, err := p.perform()
	if err != nil {
		return nil, err
	}
	ending := fmt.Sprintf("it ends %.2f m off", moments[len(moments)-1].Metrics["pose_error"])
	if p == p.humanoid.shipped {
		ending = "the motion is its own recording"
	}
	return &replay{moments: moments, ending: ending}, nil
}

// replay goes through a performance, whatever actions it is given.
type replay struct {
	moments []rollout.Moment
	ending  string
	at      int
}

// Now gives poses: the positions and rotations of a state, without its velocities.
func (r *replay) Now() demo.Moment {
	m := r.moments[r.at]
	pose := len(m.State) / 13 * 7
	return demo.Moment{State: m.State[:pose], Reference: m.Reference[:pose]}
}

func (r *replay) Decide() (demo.Decision, error) { return demo.Decision{Kind: demo.None}, nil }

func (r *replay) Step(float32) (reward float32, ending string, _ error) {
	r.at++
	m := r.moments[r.at]
	if r.at == len(r.moments)-1 {
		ending = r.ending
	}
	return m.Reward, ending, nil
}
