package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	maxOpenJobs = 1000
	maxJobs     = 100_000
	// MaxPolicies is the most in one job.
	MaxPolicies = race.MaxCandidates
	maxSessions = 2000
	maxTitle    = 300        // bytes
	maxListed   = 50_000_000 // returns and metrics of single episodes
	maxSteps    = 1e11

	// quickSeconds is the most that a job in the quick queue can cost, on one core.
	quickSeconds = 2
)

// Submission is a new job. It has an evaluation, or the folder of a run that has not begun.
type Submission struct {
	ID         string            `json:"id,omitempty"`
	Title      string            `json:"title,omitempty"`
	Backend    string            `json:"backend,omitempty"`
	Evaluation *race.Spec        `json:"evaluation,omitempty"`
	Folder     map[string][]byte `json:"-"`
}

// Submit accepts a job, or returns the one that already has its id.
func (s *Store) Submit(ctx context.Context, sub Submission) (Job, error) {
	sub.ID = cmp.Or(sub.ID, NewID())
	if !validID.MatchString(sub.ID) {
		return Job{}, errors.New("a job's id has 8 to 64 digits and small letters")
	}
	r, err := s.record(ctx, sub.ID)
	if errors.Is(err, ErrNotFound) {
		r, err = s.create(ctx, sub)
	}
	if err == nil && !r.Over() {
		err = s.enqueue(context.WithoutCancel(ctx), r.ID)
	}
	return s.present(r), err
}

func (s *Store) create(ctx context.Context, sub Submission) (r record, err error) {
	o := input{Backend: cmp.Or(sub.Backend, device.Auto), Folder: sub.Folder}
	if err := cmp.Or(s.writable(), s.admit(sub), s.checkBackend(o.Backend)); err != nil {
		return r, err
	}
	r = record{Job: Job{ID: sub.ID, Title: sub.Title, State: Queued, Numerics: ir.NumericsVersion}, Queue: o.Backend}
	if sub.Evaluation != nil {
		o.Entries, err = s.enter(ctx, &r, *sub.Evaluation)
	} else {
		err = s.planRun(&r, &o)
	}
	if err == nil {
		err = s.keep(ctx, inputObject(r.ID), encode(o))
	}
	r.Created = time.Now()
	if err == nil {
		err = s.save(context.WithoutCancel(ctx), &r)
	}
	if err == nil {
		slog.Info("job accepted", "job", r.ID, "kind", r.Kind, "total", r.Total)
		return r, nil
	}
	ctx = context.WithoutCancel(ctx)
	if twin, absent := s.record(ctx, r.ID); absent == nil { // the same submission, sent again meanwhile
		return twin, nil
	} else if errors.Is(absent, ErrNotFound) {
		_ = s.removeObjects(ctx, r) // or else the next sweep does
	}
	return r, err
}

func (s *Store) keep(ctx context.Context, name string, data []byte) error {
	if err := s.claim(ctx, len(data)); err != nil {
		return err
	}
	return s.files.put(ctx, name, data)
}

func (s *Store) admit(sub Submission) error {
	all, open := s.index.count()
	switch {
	case (sub.Evaluation == nil) == (sub.Folder == nil):
		return errors.New("a job is either an evaluation or a training")
	case len(sub.Title) > maxTitle:
		return fmt.Errorf("a title is limited to %d bytes", maxTitle)
	case open >= maxOpenJobs:
		return fmt.Errorf("the limit is %d unfinished jobs: wait, or stop some", maxOpenJobs)
	case all >= maxJobs:
		return fmt.Errorf("the limit is %d jobs: delete old ones", maxJobs)
	}
	return nil
}

// checkBackend refuses a job that no worker could take. One for any back end may wait for the first worker.
func (s *Store) checkBackend(name string) error {
	offered := []string{device.Auto}
	for _, w := range s.Workers() {
		offered = union(offered, w.Backends...)
	}
	if !slices.Contains(offered, name) {
		return fmt.Errorf("no worker has the back end %.40q; they have %s", name, strings.Join(offered, ", "))
	}
	return nil
}

// completeSpec checks an evaluation, and gives it the default number of episodes.
func completeSpec(spec *race.Spec) error {
	if n := len(spec.Policies); n < 1 || n > MaxPolicies {
		return fmt.Errorf("a job takes from 1 to %d policies, not %d", MaxPolicies, n)
	}
	if spec.Settings.Record && len(spec.Policies) > 1 {
		return errors.New("states and latents are kept for one policy only")
	}
	spec.Settings.Episodes = cmp.Or(spec.Settings.Episodes, 1000)
	return nil
}

// enter checks an evaluation, and copies its policies to the job.
func (s *Store) enter(ctx context.Context, r *record, spec race.Spec) (*race.Entries, error) {
	if err := completeSpec(&spec); err != nil {
		return nil, err
	}
	entries := &race.Entries{Spec: race.Spec{Settings: spec.Settings, Race: spec.Race}}
	r.Kind, r.Title = Evaluation, cmp.Or(r.Title, titleOf(spec.Policies))
	var seconds float64
	for i, candidate := range spec.Policies {
		file, err := s.Policy(ctx, candidate.Policy)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", candidate.Name, err)
		}
		policy, cost, err := readCandidate(file, spec)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", candidate.Name, err)
		}
		seconds += cost
		candidate.Policy = policyID(r.ID, i)
		r.Policies = i + 1 // for removing them, should a later one fail
		entries.Add(candidate, policy)
		if err := s.keep(ctx, policyObject(r.ID, i), file); err != nil {
			return nil, err
		}
	}
	c, err := race.New(*entries)
	if err != nil {
		return nil, err
	}
	_, r.Total = c.Progress()
	if r.Queue == autoQueue && seconds <= quickSeconds {
		r.Queue = quickQueue
	}
	var needed []string
	for _, who := range entries.Policies {
		needed = append(needed, who.Env)
	}
	return entries, s.route(r, needed)
}

// readCandidate reads one of spec's policies, and refuses spec if it would be past a limit were all like it. It returns that one's cost.
func readCandidate(file []byte, spec race.Spec) (_ *policy.Policy, coreSeconds float64, err error) {
	policy, err := policy.Decode(file)
	if err != nil {
		return nil, 0, err
	}
	settings, e, err := spec.Settings.ResolveEnv(policy)
	if err != nil {
		return nil, 0, err
	}
	listed := settings.Episodes * int64(len(spec.Policies)) * int64(len(rollout.MetricsOf(policy, e)))
	episodes := spec.Episodes()
	switch {
	case settings.PerEpisode && listed > maxListed:
		return nil, 0, fmt.Errorf("the limit for keeping each episode's return and metrics is %d numbers, not %d", maxListed, listed)
	case float64(episodes)*float64(settings.EpisodeLength) > maxSteps:
		return nil, 0, fmt.Errorf("%d episodes of up to %d steps are over the limit of 10¹¹ steps for a job: play fewer, or race", episodes, settings.EpisodeLength)
	}
	return policy, device.CoreSeconds(policy, e, settings), nil
}

func titleOf(policies []race.Candidate) string {
	if len(policies) > 1 {
		return fmt.Sprint(len(policies), " policies")
	}
	name := policies[0].Name
	return strings.ToValidUTF8(name[max(0, len(name)-maxTitle):], "")
}

func (s *Store) planRun(r *record, o *input) error {
	for name := range o.Folder {
		if !fs.ValidPath(name) || strings.ContainsAny(name, `/\`) {
			return fmt.Errorf("%.70q is not a file of a run that has not begun", name)
		}
	}
	run, err := train.OpenRun(envs.InMemory(o.Folder))
	if err != nil {
		return err
	}
	ids := run.Sessions()
	r.Sessions, o.SessionIDs, o.Trials = len(ids), ids, run.TrialSettings()
	if len(ids) > maxSessions {
		return fmt.Errorf("the run has %d sessions, past the limit of %d for a job", len(ids), maxSessions)
	}
	for _, id := range ids {
		r.Total += min(run.Frames(id), maxSteps+1)
		if r.Total > maxSteps {
			return errors.New("the run is over the limit of 10¹¹ steps for a job")
		}
	}
	r.Kind, r.Title = Training, cmp.Or(r.Title, run.Name())
	if !device.IsGPU(r.Queue) {
		r.Queue = trainQueue
	}
	var needed []string
	for _, e := range run.Environments() {
		needed = append(needed, e.ID)
	}
	return s.route(r, needed)
}
