package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/jsonnum"
	"github.com/rollscope/rollscope/internal/remote"
)

type evalCommand struct {
	motionFlags
	Policies      []string `arg:"" name:"policy-or-dir" help:"Policy files (ours, Stable-Baselines3 or ONNX), folders to search for them, or a shipped policy (walk, backflip)."`
	Env           string   `placeholder:"ID" help:"The environment (default: the policy's own, or the only one that fits)."`
	Episodes      int64    `default:"1000" help:"Episodes for each policy."`
	EpisodeLength *int     `placeholder:"L" help:"Cut episodes after L steps (default: the environment's limit)."`
	ActionRepeat  int      `default:"1" help:"How many steps each action lasts."`
	Seed          uint32   `default:"0" help:"Chooses the episodes. All policies play the same ones."`
	Stochastic    bool     `help:"Sample actions instead of taking the likeliest."`
	Backend       string   `default:"auto" help:"A back end that 'rollscope devices' lists."`
	Server        string   `placeholder:"URL" help:"Evaluate on the server at this address."`
	PerEpisode    bool     `help:"Also print each episode's return."`
	Race          bool     `help:"Drop clear losers early. Only the others play all the episodes."`
	Out           string   `placeholder:"CSV" help:"Also write a row for each policy, which 'rollscope analyze' reads as curves."`
	States        string   `placeholder:"NPY" help:"Save one policy's state before each step, as [step][episode][number]."`
	Latents       string   `placeholder:"NPY" help:"Save its latents, likewise."`
	JSON          bool     `help:"Print one JSON object."`
}

// evaluator plays episodes here or on a server.
type evaluator func(context.Context, string, *snapshot.Policy, rollout.Settings, func(rollout.Progress)) (*rollout.Result, error)

type evalOutput struct {
	Backend string       `json:"backend"`
	Device  string       `json:"device"`
	Results []evalResult `json:"results"`
	Verdict *evalVerdict `json:"verdict,omitempty"`

	steps, seconds float64 // of all that was played
}

type evalResult struct {
	Policy    string                   `json:"policy"`
	SHA256    string                   `json:"sha256,omitempty"`
	Env       string                   `json:"env"`
	Iteration int                      `json:"iteration"`
	Frames    int64                    `json:"frames"`
	Episodes  int64                    `json:"episodes"`
	Steps     int64                    `json:"steps"`
	Partial   bool                     `json:"partial,omitempty"`
	Notices   []string                 `json:"notices,omitempty"`
	Metrics   map[string]jsonnum.Float `json:"metrics"`
	Returns   []jsonnum.Float          `json:"returns,omitempty"`
	// EpisodeMetrics lists the environment's own metrics, as Returns does the return.
	EpisodeMetrics map[string][]jsonnum.Float `json:"episode_metrics,omitempty"`
}

func (r evalResult) metric(name string) float64 { return float64(r.Metrics["eval/"+name]) }

func (r evalResult) mimics() bool { return r.Env == snapshot.MimicEnv }

// merit ranks results. A lower pose error is better.
func (r evalResult) merit() float64 {
	if r.mimics() {
		return -r.metric("episode_pose_error")
	}
	return r.metric("episode_reward")
}

func numbers(values []float32) (all []jsonnum.Float) {
	for _, x := range values {
		all = append(all, jsonnum.Float(x))
	}
	return all
}

func (e *evalCommand) Validate() error {
	if e.Episodes < 1 || e.ActionRepeat < 1 || e.EpisodeLength != nil && *e.EpisodeLength < 1 {
		return errors.New("--episodes, --episode-length and --action-repeat must be at least 1")
	}
	if err := e.check(); err != nil {
		return err
	}
	if err := e.checkLimits(); err != nil {
		return err
	}
	if e.Env != "" && e.Env != snapshot.MimicEnv && e.Server == "" {
		_, err := env.Lookup(e.Env)
		return err
	}
	return nil
}

// checkLimits refuses settings that no policy could be played with, by trying them on the smallest, for the shortest episodes.
func (e *evalCommand) checkLimits() error {
	s := e.settings()
	s.Env, s.Record, s.EpisodeLength = "", false, cmp.Or(s.EpisodeLength, s.ActionRepeat)
	_, err := s.Resolve(&snapshot.Policy{
		Env: "CartPole-v1", Head: snapshot.Argmax, Layers: []snapshot.Layer{{In: 4, Out: 2, Weights: make([]float32, 8), Bias: make([]float32, 2)}},
	})
	return err
}

func (e *evalCommand) Run(ctx context.Context, c console) error {
	evaluate := evaluator(device.Evaluate)
	if e.Server != "" {
		client, err := remote.Dial(ctx, e.Server)
		if errors.Is(err, remote.ErrAddress) {
			return wrongCall{err}
		} else if err != nil {
			return err
		}
		defer client.Close()
		evaluate = client.Evaluate
	}
	paths := findPolicies(c, e.Policies)
	if len(paths) > 1 && e.States+e.Latents != "" {
		return wrongCall{fmt.Errorf("--states and --latents take one policy, not %d", len(paths))}
	}
	field := &contest{evalCommand: e, console: c, evaluate: evaluate}
	output, err := field.run(ctx, paths)
	if err != nil {
		return err
	}
	return e.report(c, output)
}

func (e *evalCommand) settings() rollout.Settings {
	settings := rollout.Settings{
		Env: e.Env, Episodes: e.Episodes, ActionRepeat: e.ActionRepeat, Seed: e.Seed, Stochastic: e.Stochastic, PerEpisode: e.PerEpisode,
		Record: e.States+e.Latents != "",
	}
	if e.EpisodeLength != nil {
		settings.EpisodeLength = *e.EpisodeLength
	}
	return settings
}

// describe gives a candidate's result as it is printed.
func (e *evalCommand) describe(who *candidate, result *rollout.Result) *evalResult {
	r := &evalResult{
		Policy: who.path, SHA256: who.hash, Env: who.env, Iteration: who.iteration, Frames: who.frames, Notices: who.notices,
		Episodes: result.Episodes, Steps: result.Steps, Partial: result.Partial, Metrics: result.Metrics,
	}
	if e.PerEpisode {
		r.Returns, r.EpisodeMetrics = numbers(result.Returns), map[string][]jsonnum.Float{}
		for name, values := range result.EpisodeMetrics {
			r.EpisodeMetrics[name] = numbers(values)
		}
	}
	return r
}
