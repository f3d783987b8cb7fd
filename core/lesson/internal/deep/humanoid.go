package deep

import (
	"errors"
	"fmt"
	"hash"
	"strconv"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
)

// humanoid learns the clip of a shipped policy, by gradients through its physics. It measures reward and pose_error, both
// as means over one greedy episode.
type humanoid struct {
	backend ir.Backend
	learner *train.Learner
	shipped *humanoidSnapshot
	// simulations has one for each size of network, since the shipped policy's may differ from the learner's.
	simulations map[string]*rollout.Simulation
}

func newHumanoid(backend ir.Backend, learner *train.Learner, _ demo.Recipe) (demo.Experiment, error) {
	shipped, err := train.Shipped(learner.World.Env.Motions()[0])
	if err != nil {
		return nil, errors.Join(err, learner.Close())
	}
	h := &humanoid{backend: backend, learner: learner, simulations: map[string]*rollout.Simulation{}}
	h.shipped = &humanoidSnapshot{humanoid: h, policy: shipped}
	return h, nil
}

func (h *humanoid) Close() error {
	err := h.learner.Close()
	for _, s := range h.simulations {
		err = errors.Join(err, s.Close())
	}
	return err
}

func (h *humanoid) Outline() demo.Outline {
	l, who := h.learner, h.shipped.policy.Task.Character
	return demo.Outline{
		Scene: l.World.Env.ID, Total: l.Total, Stride: l.Stride, StepsPerSecond: 1 / who.World.Step, Actions: []demo.Action{}, Bodies: who.Scene(),
	}
}

// Shipped is the policy that was trained beforehand.
func (h *humanoid) Shipped() demo.Snapshot { return h.shipped }

func (h *humanoid) Step(bool) (*demo.Transition, error) { return nil, h.learner.Step() }

func (h *humanoid) Freeze() (demo.Snapshot, error) {
	p, err := h.learner.Policy()
	return &humanoidSnapshot{humanoid: h, policy: p}, err
}

func (h *humanoid) Measure(now demo.Snapshot) (map[string]float64, error) {
	moments, err := now.(*humanoidSnapshot).simulate()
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
	if status := h.learner.Status(); status.Frames == 0 {
		remarks.Notice = "The first step compiles the gradient of the physics, which takes a few seconds."
	} else {
		remarks.Figures = append(remarks.Figures, demo.Figure{Label: "Updates", Text: demo.Show(float64(status.Updates))})
	}
	return remarks
}

// humanoidSnapshot is a policy with its one episode, which draws no random numbers.
type humanoidSnapshot struct {
	humanoid *humanoid
	policy   *policy.Policy
	moments  []rollout.Moment // once it has been played
}

func (s *humanoidSnapshot) Hash(h hash.Hash) { hashLayers(h, s.policy.Layers) }

func (s *humanoidSnapshot) simulate() ([]rollout.Moment, error) {
	if s.moments != nil {
		return s.moments, nil
	}
	h, network := s.humanoid, s.policy.Network()
	steps := len(s.policy.Task.Clips[0].Frames) - 2 // the step onto the last frame puts the character back on the first
	if h.simulations[network] == nil {
		simulation, err := rollout.NewSimulation(h.backend, s.policy, rollout.Settings{EpisodeLength: steps}, 0)
		if err != nil {
			return nil, err
		}
		h.simulations[network] = simulation
	}
	var err error
	s.moments, err = record(h.simulations[network], s.policy)
	return s.moments, err
}

func (s *humanoidSnapshot) Learned() (demo.Learned, error) {
	moments, err := s.simulate()
	if err != nil {
		return demo.Learned{}, err
	}
	l := demo.Learned{Kind: "bars", Caption: "Pose error at each frame of the motion (m)"}
	for i, m := range moments[1:] {
		l.Labels = append(l.Labels, strconv.Itoa(i+1))
		l.Values = append(l.Values, m.Metrics["pose_error"])
	}
	_, l.High = l.Values.Span()
	return l, nil
}

func (s *humanoidSnapshot) Play(uint32) (demo.Episode, error) {
	moments, err := s.simulate()
	if err != nil {
		return nil, err
	}
	ending := fmt.Sprintf("it ends %.2f m off", moments[len(moments)-1].Metrics["pose_error"])
	if s == s.humanoid.shipped {
		ending = "the motion is its own recording"
	}
	episode := &replay{ending: ending}
	for _, m := range moments {
		pose := len(m.State) / 13 * 7 // the positions and rotations, without the velocities
		episode.moments = append(episode.moments, demo.Moment{State: m.State[:pose], Reference: m.Reference[:pose]})
		episode.rewards = append(episode.rewards, m.Reward)
	}
	return episode, nil
}
