package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

type evalCommand struct {
	motionFlags
	serverFlags
	importFlags
	videoFlags
	Policies      []string `arg:"" name:"policy-or-dir" help:"Policy files (ours, Stable-Baselines3 or ONNX), folders or zipped runs to search for them, or a shipped policy (walk, backflip)."`
	Episodes      int64    `default:"1000" help:"Episodes for each policy."`
	EpisodeLength *int     `placeholder:"L" help:"Cut episodes after L steps (default: the environment's limit)."`
	ActionRepeat  int      `default:"1" help:"How many steps each action lasts."`
	Seed          uint32   `default:"0" help:"Chooses the episodes. All policies play the same ones."`
	Stochastic    bool     `help:"Sample actions instead of taking the likeliest."`
	Backend       string   `default:"auto" help:"A back end that 'rollscope devices' lists."`
	PerEpisode    bool     `help:"Also print each episode's return."`
	Race          bool     `help:"Drop clear losers early. Only the others play all the episodes."`
	Out           string   `placeholder:"CSV" help:"Also write a row for each policy, which 'rollscope analyze' reads as curves."`
	States        string   `placeholder:"NPY" help:"Save one policy's state before each step, as [step][episode][number]."`
	Latents       string   `placeholder:"NPY" help:"Save its latents, likewise."`
	JSON          bool     `help:"Print one JSON object."`
}

func (e *evalCommand) Validate() error {
	if e.Episodes < 1 || e.ActionRepeat < 1 || e.EpisodeLength != nil && *e.EpisodeLength < 1 {
		return errors.New("--episodes, --episode-length and --action-repeat must be at least 1")
	}
	if err := cmp.Or(e.check(), e.checkServer(), e.checkVideo()); err != nil {
		return err
	}
	return e.checkLimits()
}

// checkLimits refuses settings that no policy could be played with, by trying them on the smallest, for the shortest episodes.
func (e *evalCommand) checkLimits() error {
	s := e.settings()
	s.Env, s.Record, s.EpisodeLength = "", false, cmp.Or(s.EpisodeLength, s.ActionRepeat)
	_, err := s.Resolve(&policy.Policy{
		Env: "CartPole-v1", Head: policy.Argmax, Layers: []policy.Layer{{In: 4, Out: 2, Weights: make([]float32, 8), Bias: make([]float32, 2)}},
	})
	return err
}

func (e *evalCommand) Run(ctx context.Context, c console) (err error) {
	paths := findPolicies(c, e.Policies)
	if err := e.checkOutputs(paths); err != nil {
		return err
	}
	var client *client.Client
	if e.Server != "" {
		if client, err = connect(ctx, c, e.Server, e.Token); err != nil {
			return err
		}
		defer client.Close()
		defer useHost(client.Envs(ctx))()
	} else {
		defer e.trusted().usePython(ctx, c, e.Env)()
		if err := checkEnv(e.Env); err != nil {
			return err
		}
	}
	ev, err := e.newEvaluation(ctx, c, paths)
	if err != nil {
		return err
	}
	if client == nil {
		report, why := ev.playHere(ctx)
		var filming error
		e.filmed, filming = ev.film(ctx, report)
		return errors.Join(e.conclude(c, ev.notices, "", report, why), filming)
	}
	job, err := ev.submit(ctx, client)
	if err != nil {
		return err
	} else if e.Detach {
		return printDetached(c, job, e.JSON)
	}
	view, err := seeThrough(ctx, c, client, job.ID)
	if err != nil {
		return err
	}
	return e.fetch(context.WithoutCancel(ctx), c, ev.notices, client, view.Job)
}

// fetch prints the outcome of a job that is over.
func (e *evalCommand) fetch(ctx context.Context, c console, notices noticeBoard, client *client.Client, job jobs.Job) error {
	report, err := client.Report(ctx, job.ID)
	if err != nil {
		return err
	}
	return e.conclude(c, notices, job.ID, report, shortfall(job))
}

func (e *evalCommand) conclude(c console, notices noticeBoard, job string, report jobs.Report, why error) error {
	output, err := outputOf(c, notices, report, why)
	if output.Job, output.Video = job, e.filmed; err != nil {
		return err
	}
	if result := report.Results[0]; result != nil {
		if err := e.saveRecording(result); err != nil {
			c.warn("%s: %v", output.Results[0].Policy, err)
		}
	}
	return errors.Join(e.report(c, output), output.failure)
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
