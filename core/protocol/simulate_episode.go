package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/scene"
)

const (
	// maxSimulated bounds the frames that the peer keeps, and that going back has to play again.
	maxSimulated = 3600
	maxImpulse   = 1000 // newton seconds
)

// A simulateStep asks for the frames that follow frame From, which may be one that has passed.
type simulateStep struct {
	From   int     `json:"from"`
	Frames int     `json:"frames"`
	Shoves []shove `json:"shoves"` // all of the episode's; those before From must be as they were
}

type shove struct {
	Frame   int        `json:"frame"`
	Body    int        `json:"body"`
	Impulse [3]float32 `json:"impulse"`
}

// simulated is the progress. Its spans hold float32 numbers for each frame from First on.
type simulated struct {
	Setting *setting `json:"setting,omitempty"` // in the first report

	First      int                      `json:"first"`
	Poses      span                     `json:"poses"`
	References span                     `json:"references"` // the poses that it should have, if it follows any
	Returns    span                     `json:"returns"`    // so far
	Metrics    span                     `json:"metrics"`    // the environment's headlines
	Latents    span                     `json:"latents"`
	Means      map[string]jsonnum.Float `json:"means"` // of the metrics, over the steps up to the last frame
	// Ended says that the last frame is the episode's last, and BlewUp that the simulation became unstable there.
	Ended  bool `json:"ended,omitempty"`
	BlewUp bool `json:"blew_up,omitempty"`
}

type setting struct {
	Env         string        `json:"env"`
	Scene       *scene.Scene  `json:"scene"`
	Steps       int           `json:"steps"` // at most
	StepSeconds float64       `json:"step_seconds"`
	Policy      inspectResult `json:"policy"`
}

// A liveEpisode is a simulation that can go back, by playing its start again.
type liveEpisode struct {
	simulation *rollout.Simulation
	poser      *scene.Poser
	setting    setting
	headlines  []envs.Headline

	at   int
	now  rollout.Moment
	sums []float64 // of the headlines
}

func newLiveEpisode(backend ir.Backend, p *policy.Policy, settings rollout.Settings, episode uint32) (*liveEpisode, error) {
	settings.Episodes, settings.Record = 1, false
	settings, environment, err := settings.ResolveEnv(p)
	if err != nil {
		return nil, err
	}
	drawable, ok := envs.Part[envs.Drawable](environment.Simulator)
	if !ok {
		return nil, fmt.Errorf("it is a policy for %s, which has no bodies to show in 3D", environment.ID)
	}
	e := &liveEpisode{headlines: envs.HeadlinesOf(environment.ID), setting: setting{
		Env: environment.ID, Scene: drawable.Scene(), Policy: describe(p),
		Steps:       min(settings.EpisodeLength/settings.ActionRepeat, maxSimulated),
		StepSeconds: float64(settings.ActionRepeat) * drawable.StepSeconds(),
	}}
	if e.simulation, err = rollout.NewSimulation(backend, p, settings, episode); err != nil {
		return nil, err
	}
	if err = e.restart(); err == nil {
		e.poser, err = e.setting.Scene.NewPoser(backend, len(e.now.State), drawable.Pose)
	}
	if err != nil {
		return nil, errors.Join(err, e.simulation.Close())
	}
	return e, nil
}

func (e *liveEpisode) close() { _, _ = e.simulation.Close(), e.poser.Close() } // the request has its answer by now

func (e *liveEpisode) restart() (err error) {
	e.at, e.sums = 0, make([]float64, len(e.headlines))
	if err := e.simulation.Reset(); err != nil {
		return err
	}
	e.now, err = e.simulation.Now()
	return err
}

// answer gives fewer frames than a step asks for if the episode ends before them.
func (e *liveEpisode) answer(m frame.Message) (reply, error) {
	var ask simulateStep
	if err := m.Decode(&ask); err != nil {
		return reply{}, err
	}
	if steps := e.setting.Steps; ask.From < 0 || ask.From > steps || ask.Frames < 0 || ask.Frames > steps-ask.From {
		return reply{}, fmt.Errorf("an episode of %d steps has no %d frames after frame %d", steps, ask.Frames, ask.From)
	}
	if ask.From < e.at {
		if err := e.restart(); err != nil {
			return reply{}, err
		}
	}
	var moments []rollout.Moment
	for e.at < ask.From+ask.Frames && e.now.Live {
		if err := e.step(ask.Shoves); err != nil {
			return reply{}, err
		}
		if e.at > ask.From {
			moments = append(moments, e.now)
		}
	}
	return e.describe(moments, nil)
}

func (e *liveEpisode) step(shoves []shove) (err error) {
	for _, s := range shoves {
		if s.Frame != e.at {
			continue
		}
		if max(slices.Max(s.Impulse[:]), -slices.Min(s.Impulse[:])) > maxImpulse {
			return fmt.Errorf("the limit of a shove is %d newton seconds along each axis", maxImpulse)
		}
		if err := e.simulation.Shove(s.Body, s.Impulse); err != nil {
			return err
		}
	}
	e.now, err = e.simulation.Step()
	e.at++
	for i, headline := range e.headlines {
		e.sums[i] += float64(e.now.Metrics[headline.Metric])
	}
	return err
}

// describe reports the moments that led up to now.
func (e *liveEpisode) describe(moments []rollout.Moment, first *setting) (reply, error) {
	var states, wanted, returns, metrics, latents []float32
	for _, m := range moments {
		states, wanted = append(states, m.State...), append(wanted, m.Reference...)
		returns, latents = append(returns, m.Return), append(latents, m.Latent...)
		for _, headline := range e.headlines {
			metrics = append(metrics, m.Metrics[headline.Metric])
		}
	}
	poses, poseErr := e.poser.Poses(states)
	references, referenceErr := e.poser.Poses(wanted)
	var data attachments
	body := simulated{
		Setting: first, First: e.at + 1 - len(moments), Ended: !e.now.Live, BlewUp: e.now.BlewUp, Means: map[string]jsonnum.Float{},
		Poses: attach(&data, poses), References: attach(&data, references),
		Returns: attach(&data, returns), Metrics: attach(&data, metrics), Latents: attach(&data, latents),
	}
	for i, headline := range e.headlines {
		body.Means[headline.Metric] = jsonnum.Float(e.sums[i] / float64(max(1, e.at)))
	}
	return reply{body, data}, cmp.Or(poseErr, referenceErr)
}
