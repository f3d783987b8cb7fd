package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/contest"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server/jobs"
)

// maxKept is how many bytes of policies stay in memory. The others are read again when they are needed.
const maxKept = 256 << 20

// field is the policies of one eval.
type field struct {
	*evalCommand
	console
	entries  contest.Entries
	policies []*policy.Policy // nil where there was no room
	kept     int
	notices  noticeBoard
}

// enterAll skips a file that cannot be played, with a warning, or with an error if it leaves none.
func (f *field) enterAll(ctx context.Context, paths []string) error {
	f.entries.Settings, f.entries.Race = f.settings(), f.Race
	var failure error
	for _, path := range paths {
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err := f.enter(path); err != nil {
			if failure != nil {
				f.warn("%v", failure)
			}
			failure = err
		}
	}
	if f.policies == nil {
		return cmp.Or(failure, errors.New("no policy to evaluate"))
	} else if failure != nil {
		f.warn("%v", failure)
	}
	if f.entries.Unlike && f.Race {
		return wrongCall{fmt.Errorf("%w: name it with --env or --motion", contest.ErrUnlike)}
	}
	return nil
}

// enter reads a policy, and refuses now what would fail in its last round.
func (f *field) enter(path string) error {
	read, hash, err := readPolicy(path, f.Env)
	if err != nil {
		return err
	}
	p := read.Policy
	_, unknown := env.Lookup(cmp.Or(f.Env, p.Env))
	if err = f.retarget(f.console, p); err == nil && (f.Server == "" || unknown == nil || p.Task != nil) { // a server may know other environments
		_, err = f.settings().Resolve(p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	f.entries.Add(contest.Candidate{Name: path, SHA256: hash, Greedy: read.Greedy, Notices: read.Notices}, p)
	f.notices.tell(f.console, f.entries.Policies[len(f.policies)])
	if f.kept += len(p.Encode()); f.kept > maxKept {
		p = nil
	}
	f.policies = append(f.policies, p)
	return nil
}

func (f *field) policy(i int) (*policy.Policy, error) {
	if f.policies[i] != nil {
		return f.policies[i], nil
	}
	who := f.entries.Policies[i]
	read, hash, err := readPolicy(who.Name, f.Env)
	if err != nil {
		return nil, err
	}
	if hash != who.SHA256 {
		return nil, errors.New("the file changed during the evaluation")
	}
	return read.Policy, f.retarget(f.console, read.Policy)
}

// playHere returns what there is to report, and why it is not all.
func (f *field) playHere(ctx context.Context) (jobs.Report, error) {
	c, err := contest.New(f.entries)
	if err != nil {
		return jobs.Report{}, err
	}
	err = c.Run(func(plays []contest.Play) error {
		for _, play := range plays {
			switch err := f.play(ctx, play); {
			case errors.Is(err, device.ErrUnknown):
				return wrongCall{err}
			case ctx.Err() != nil:
				return errInterrupted
			case err != nil:
				play.Fail(err)
			}
		}
		return nil
	})
	played, _ := c.Progress()
	return jobs.Report{Standing: jobs.Standing{Board: new(c.Board())}, Results: c.Results, Totals: played}, err
}

func (f *field) play(ctx context.Context, play contest.Play) error {
	policy, err := f.policy(play.Index)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("policy %d of %d", play.Index+1, len(f.policies))
	if play.Fresh {
		title = "the winner, on fresh episodes"
	}
	bar := f.progress(play.Settings.Episodes, title, "episodes")
	result, err := device.Evaluate(ctx, f.Backend, policy, play.Settings, func(p rollout.Progress) { _ = bar.Set64(p.Done) })
	if _ = bar.Clear(); result != nil { // a bar that cannot be drawn is no failure
		play.Show(result)
	}
	return err
}

// timesTold is for how many policies one notice is printed.
const timesTold = 3

// A noticeBoard has, for each notice, the policies that it is about.
type noticeBoard map[string][]string

func (b noticeBoard) tell(c console, who contest.Candidate) {
	for _, notice := range who.Notices {
		if !slices.Contains(b[notice], who.Name) {
			if b[notice] = append(b[notice], who.Name); len(b[notice]) <= timesTold {
				c.warn("%s: %s", who.Name, notice)
			}
		}
	}
}

func (b noticeBoard) countRest(c console) {
	for _, notice := range slices.Sorted(maps.Keys(b)) {
		if more := len(b[notice]) - timesTold; more > 0 {
			c.warn("%d more: %s", more, notice)
		}
	}
}
