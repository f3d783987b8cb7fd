package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

// pipeCallablesCommand holds a contest among policies that python/rollscope/_callables.py plays. Here the binary asks and Python
// replies: first to describe the environment, unless that is built in, and then for one batch of episodes after another.
type pipeCallablesCommand struct {
	Names []string `arg:"" sep:"none"`
	Env   string   `required:""`
	envArgFlag
	Episodes   int64
	Seed       uint32
	Batch      int64
	Race       bool
	PerEpisode bool
}

// episodesRequest asks a policy for a batch of episodes.
type episodesRequest struct {
	Policy   int    `json:"policy"`
	First    int64  `json:"first"`
	Seed     uint32 `json:"seed"`
	MaxSteps int    `json:"max_steps"`
	// ResetSeeds has what a Gymnasium environment is reset with, for each episode.
	ResetSeeds []uint32 `json:"reset_seeds"`
}

// episodesReply has the arguments of rollout.Tally.Add.
type episodesReply struct {
	Lengths []float32   `json:"lengths"`
	Sums    [][]float32 `json:"sums"`
	BlewUp  int64       `json:"blew_up"`
}

func (cmd *pipeCallablesCommand) Validate() error {
	if cmd.Episodes < 1 || cmd.Batch < 1 || len(cmd.Names) > race.MaxCandidates {
		return fmt.Errorf("episodes and batch must be at least 1, and the policies at most %d", race.MaxCandidates)
	}
	return nil
}

func (cmd *pipeCallablesCommand) Run(ctx context.Context, c console) error {
	p := newPipe(c)
	e, err := cmd.environment(p)
	if err != nil {
		return err
	}
	entries := race.Entries{Spec: race.Spec{
		Settings: rollout.Settings{Env: e.ID, Episodes: cmd.Episodes, Seed: cmd.Seed, PerEpisode: cmd.PerEpisode}, Race: cmd.Race,
	}}
	if _, err := rollout.NewTally(entries.Settings, e); err != nil {
		return wrongCall{err}
	}
	for _, name := range cmd.Names {
		entries.Policies = append(entries.Policies, race.Candidate{Name: name, Env: e.ID, EnvArgs: e.Args})
	}
	contest, err := race.New(entries)
	if err != nil {
		return err
	}
	err = contest.Run(func(round []race.Evaluation) error {
		for _, evaluation := range round {
			if err := cmd.play(c, p, e, evaluation); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	output, err := outputOf(c, noticeBoard{}, jobs.Report{Standing: jobs.Standing{Board: new(contest.Board())}, Results: contest.Results}, nil)
	if err == nil && output.failure != nil {
		c.warn("%v", output.failure)
	}
	if err != nil {
		return err
	}
	return p.send(output)
}

// environment makes a built-in one, or one that Python describes as far as a tally needs.
func (cmd *pipeCallablesCommand) environment(p pipe) (*envs.Environment, error) {
	_, builtIn := envs.BuiltIn(cmd.Env)
	if err := p.send(map[string]bool{"built_in": builtIn}); err != nil {
		return nil, err
	}
	if !builtIn {
		var host callersHost
		if err := p.receive(&host.Description); err != nil {
			return nil, err
		}
		defer useHost(host)()
	}
	e, err := makeEnvironment(cmd.Env, cmd.envArgFlag)
	if err == nil {
		e.External = false // or results would point to a video, which only a policy file has
	}
	return e, err
}

// A callersHost describes the environment that the caller steps by itself.
type callersHost struct{ envs.Description }

func (callersHost) IDs() []string      { return nil }
func (callersHost) Check(string) error { return nil }

func (h callersHost) Describe(policy.Definition) (envs.Description, error) { return h.Description, nil }

func (callersHost) Open(policy.Definition, envs.Use) (envs.Copies, error) {
	return nil, errors.ErrUnsupported
}

func (cmd *pipeCallablesCommand) play(c console, p pipe, e *envs.Environment, evaluation race.Evaluation) error {
	settings, title, began := evaluation.Settings, cmd.Names[evaluation.Index], time.Now()
	tally, err := rollout.NewTally(settings, e)
	if err != nil {
		return err
	}
	if evaluation.Fresh {
		title += ", on fresh episodes"
	}
	bar := c.progress(settings.Episodes, title, "episodes")
	defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no failure
	for first := int64(0); first < settings.Episodes; first += cmd.Batch {
		request := episodesRequest{Policy: evaluation.Index, First: first, Seed: settings.Seed, MaxSteps: e.MaxSteps}
		for episode := first; episode < min(first+cmd.Batch, settings.Episodes); episode++ {
			request.ResetSeeds = append(request.ResetSeeds, envs.EpisodeSeed(settings.Seed, uint32(episode)))
		}
		var reply episodesReply
		if err := p.send(request); err != nil {
			return err
		} else if err := p.receive(&reply); err != nil {
			return err
		}
		uneven := func(values []float32) bool { return len(values) != len(request.ResetSeeds) }
		if len(reply.Sums) != 1+len(e.Metrics) || uneven(reply.Lengths) || slices.ContainsFunc(reply.Sums, uneven) {
			return errors.New("the reply does not have the episodes that were asked for")
		}
		tally.Add(reply.Lengths, reply.Sums, reply.BlewUp)
		_ = bar.Add(len(reply.Lengths))
	}
	took := time.Since(began)
	evaluation.Show(tally.Result(ir.Info{Backend: "python", Device: "the caller's process"}, took, took))
	return nil
}
