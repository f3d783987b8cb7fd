package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/jsonnum"
	"github.com/rollscope/rollscope/internal/remote"
)

type evalCommand struct {
	motionFlags
	Policies      []string `arg:"" name:"policy-or-dir" help:"Policy files, folders to search for them, or a shipped policy (walk, backflip)."`
	Env           string   `placeholder:"ID" help:"The environment (default: the policy's own)."`
	Episodes      int64    `default:"1000" help:"Episodes for each policy."`
	EpisodeLength *int     `placeholder:"L" help:"Cut episodes after L steps (default: the environment's limit)."`
	ActionRepeat  int      `default:"1" help:"How many steps each action lasts."`
	Seed          uint32   `default:"0" help:"Chooses the episodes. All policies play the same ones."`
	Stochastic    bool     `help:"Sample actions instead of taking the likeliest."`
	Backend       string   `default:"auto" help:"A back end that 'rollscope devices' lists."`
	Server        string   `placeholder:"URL" help:"Evaluate on the server at this address."`
	PerEpisode    bool     `help:"Also print each episode's return."`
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
}

type evalResult struct {
	Policy    string                   `json:"policy"`
	Env       string                   `json:"env"`
	Iteration int                      `json:"iteration"`
	Frames    int64                    `json:"frames"`
	Episodes  int64                    `json:"episodes"`
	Steps     int64                    `json:"steps"`
	Partial   bool                     `json:"partial,omitempty"`
	Metrics   map[string]jsonnum.Float `json:"metrics"`
	Returns   []jsonnum.Float          `json:"returns,omitempty"`
	// EpisodeMetrics lists the environment's own metrics, as Returns does the return.
	EpisodeMetrics map[string][]jsonnum.Float `json:"episode_metrics,omitempty"`
}

func (r evalResult) metric(name string) float64 { return float64(r.Metrics["eval/"+name]) }

// merit ranks results. A lower pose error is better.
func (r evalResult) merit() float64 {
	if r.Env == snapshot.MimicEnv {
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
	if e.Env != "" && e.Env != snapshot.MimicEnv && e.Server == "" {
		_, err := env.Lookup(e.Env)
		return err
	}
	return nil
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
	var output evalOutput
	var failure error
	for i, path := range paths {
		if failure != nil {
			c.warn("%v", failure)
		}
		failure = e.evaluateFile(ctx, c, evaluate, path, fmt.Sprintf("policy %d of %d", i+1, len(paths)), &output)
		if errors.Is(failure, device.ErrUnknown) {
			return wrongCall{errors.Unwrap(failure)}
		}
		if ctx.Err() != nil {
			failure = errors.New("interrupted")
			break
		}
	}
	if len(output.Results) == 0 {
		return cmp.Or(failure, errors.New("no policy to evaluate"))
	}
	if failure != nil {
		c.warn("%v", failure)
	}
	// cmp.Compare puts NaN below every number.
	slices.SortStableFunc(output.Results, func(a, b evalResult) int { return cmp.Compare(b.merit(), a.merit()) })
	return e.report(c, output)
}

// evaluateFile adds one policy's result, even a partial one, to output.
func (e *evalCommand) evaluateFile(ctx context.Context, c console, evaluate evaluator, path, title string, output *evalOutput) error {
	policy, err := readPolicy(path)
	if err != nil {
		return err
	}
	if err := e.retarget(c, policy); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	settings := rollout.Settings{
		Env: e.Env, Episodes: e.Episodes, ActionRepeat: e.ActionRepeat, Seed: e.Seed, Stochastic: e.Stochastic, PerEpisode: e.PerEpisode,
		Record: e.States+e.Latents != "",
	}
	if e.EpisodeLength != nil {
		settings.EpisodeLength = *e.EpisodeLength
	}
	bar := c.progress(e.Episodes, title, "episodes")
	result, err := evaluate(ctx, e.Backend, policy, settings, func(p rollout.Progress) { _ = bar.Set64(p.Done) })
	_ = bar.Clear() // a bar that cannot be drawn is no failure
	if result != nil {
		for _, notice := range result.Notices {
			c.warn("%s: %s", path, notice)
		}
		r := evalResult{
			Policy: path, Env: cmp.Or(e.Env, policy.Env), Iteration: policy.Iteration, Frames: policy.Frames,
			Episodes: result.Episodes, Steps: result.Steps, Partial: result.Partial, Metrics: result.Metrics,
			Returns: numbers(result.Returns), EpisodeMetrics: map[string][]jsonnum.Float{},
		}
		for name, values := range result.EpisodeMetrics {
			r.EpisodeMetrics[name] = numbers(values)
		}
		err = errors.Join(err, e.saveRecording(result))
		output.Backend, output.Device, output.Results = result.Backend, result.Device, append(output.Results, r)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
