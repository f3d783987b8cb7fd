package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server/jobs"
)

// maxKept is how many bytes of policies stay in memory. The others are read again when they are needed.
const maxKept = 256 << 20

// evaluation is the policies of one eval, read and checked.
type evaluation struct {
	*evalCommand
	console
	importing exchange.Options
	entries   race.Entries
	policies  []*policy.Policy // nil where there was no room
	keptBytes int
	tasks     map[string]policy.Task // of the flags, by the JSON of a policy's own character
	notices   noticeBoard
	rereading sync.Mutex
}

// newEvaluation skips a file that cannot be played, with a warning, or with an error if it leaves none.
func (e *evalCommand) newEvaluation(ctx context.Context, c console, paths []string) (*evaluation, error) {
	options, err := e.options()
	if err != nil {
		return nil, err
	}
	ev := &evaluation{evalCommand: e, console: c, importing: options, tasks: map[string]policy.Task{}}
	ev.entries.Settings, ev.entries.Race = e.settings(), e.Race
	var refusals noticeBoard
	for _, path := range paths {
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		if err := ev.add(path); err != nil {
			refusals.post(path, err.Error())
		}
	}
	refused := refusals.take()
	if ev.policies == nil {
		if refused == nil {
			return nil, errors.New("no policy to evaluate")
		}
		last := len(refused) - 1
		c.warnAll(refused[:last])
		return nil, errors.New(refused[last])
	}
	c.warnAll(ev.notices.take())
	c.warnAll(refused)
	if ev.entries.Unlike && e.Race {
		return nil, wrongCall{fmt.Errorf("%w: name it with --env, --env-arg or --motion", race.ErrUnlike)}
	}
	return ev, nil
}

// add reads a policy, and refuses now what would fail in its last round.
func (ev *evaluation) add(path string) error {
	read, err := readPolicy(path, ev.importing)
	if err != nil {
		return err
	}
	p := read.Policy
	if err := ev.retarget(p); err != nil {
		return err
	}
	_, unknown := envs.Find(cmp.Or(ev.Env, p.Env))
	if onlyServerKnows := ev.Server != "" && unknown != nil; !onlyServerKnows {
		_, made, err := ev.settings().ResolveEnv(p)
		if err == nil && ev.Video != "" {
			err = rollout.CheckFilm(made)
		}
		if err != nil {
			return err
		}
	}
	ev.entries.Add(race.Candidate{Name: path, SHA256: read.SHA256, Greedy: read.Greedy, Notices: read.Notices}, p)
	ev.notices.post(path, ev.entries.Policies[len(ev.policies)].Notices...)
	ev.keptBytes += len(p.Encode())
	if ev.keptBytes > maxKept {
		p = nil
	}
	ev.policies = append(ev.policies, p)
	return nil
}

func (ev *evaluation) policy(i int) (*policy.Policy, error) {
	if ev.policies[i] != nil {
		return ev.policies[i], nil
	}
	ev.rereading.Lock()
	defer ev.rereading.Unlock()
	candidate := ev.entries.Policies[i]
	read, err := readPolicy(candidate.Name, ev.importing)
	if err != nil {
		return nil, err
	}
	if read.SHA256 != candidate.SHA256 {
		return nil, errors.New("the file changed during the evaluation")
	}
	return read.Policy, ev.retarget(read.Policy)
}

// playHere returns what there is to report, and why it is not all.
func (ev *evaluation) playHere(ctx context.Context) (jobs.Report, error) {
	c, err := race.New(ev.entries)
	if err != nil {
		return jobs.Report{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	played, err := device.RunContest(ctx, ev.Backend, c, func(cache *device.Cache, e race.Evaluation, foreground bool) (*rollout.Result, error) {
		result, err := ev.play(ctx, cache, e, foreground)
		if errors.Is(err, device.ErrUnknown) {
			stop(wrongCall{err})
		}
		return result, err
	})
	if ctx.Err() != nil && err != nil && !errors.As(err, new(wrongCall)) {
		err = errInterrupted
	}
	return jobs.Report{Standing: jobs.Standing{Board: new(c.Board())}, Results: c.Results, Totals: played}, err
}

func (ev *evaluation) play(ctx context.Context, cache *device.Cache, play race.Evaluation, foreground bool) (*rollout.Result, error) {
	policy, err := ev.policy(play.Index)
	if err != nil {
		return nil, err
	}
	if !foreground {
		return cache.Evaluate(ctx, policy, play.Settings, nil)
	}
	title := fmt.Sprintf("policy %d of %d", play.Index+1, len(ev.policies))
	if play.Fresh {
		title = "the winner, on fresh episodes"
	}
	bar := ev.progress(play.Settings.Episodes, title, "episodes")
	result, err := cache.Evaluate(ctx, policy, play.Settings, func(p rollout.Progress) { _ = bar.Set64(p.Done) })
	_ = bar.Clear() // a bar that cannot be drawn is no failure
	return result, err
}
