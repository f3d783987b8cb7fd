package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/api"
	"github.com/rollscope/rollscope/server/jobs"
)

func (s *server) submit(ctx context.Context, ask api.SubmitRequest, r protocol.Request) (_ jobs.View, _ []byte, err error) {
	if ask.Training != nil {
		if ask.Folder, err = cut(r.Data(), ask.Training.Files); err != nil {
			return jobs.View{}, nil, err
		}
	}
	job, err := s.Jobs.Submit(ctx, ask.Submission)
	return jobs.View{Job: job}, nil, err
}

func (s *server) offered(context.Context, api.Empty, protocol.Request) (api.OfferedResult, []byte, error) {
	return api.OfferedResult{Envs: append([]string{}, s.Jobs.Envs().IDs()...)}, nil, nil
}

func (s *server) describe(_ context.Context, ask envs.Query, _ protocol.Request) (envs.Description, []byte, error) {
	about, err := s.Jobs.Envs().Describe(policy.Definition{ID: ask.ID, Args: ask.Args})
	return about, nil, err
}

func (s *server) estimate(ctx context.Context, ask api.EstimateRequest, _ protocol.Request) (api.EstimateResult, []byte, error) {
	s.estimating.Lock() // two would time each other
	defer s.estimating.Unlock()
	episodes, seconds, err := s.Jobs.Estimate(ctx, ask.Backend, ask.Evaluation)
	return api.EstimateResult{Episodes: episodes, Seconds: seconds}, nil, err
}

func (s *server) list(ctx context.Context, ask api.ListRequest, r protocol.Request) (jobs.Listing, []byte, error) {
	const defaultLimit, mostListed, interval = 200, 5000, 500 * time.Millisecond
	limit := defaultLimit
	if ask.Limit > 0 {
		limit = min(ask.Limit, mostListed)
	}
	var told jobs.Listing
	for {
		listing, err := s.Jobs.List(ctx, ask.Before, limit)
		if !ask.Follow || err != nil {
			return listing, nil, err
		}
		if !reflect.DeepEqual(listing, told) {
			told = listing
			r.Report(listing)
		}
		select {
		case <-ctx.Done():
			return listing, nil, nil
		case <-time.After(interval):
		}
	}
}

func (s *server) watch(ctx context.Context, ask api.ByID, r protocol.Request) (jobs.View, []byte, error) {
	view, err := s.Jobs.Watch(ctx, ask.ID, func(view jobs.View) { r.Report(view) })
	return view, nil, err
}

func (s *server) stop(ctx context.Context, ask api.ByID, _ protocol.Request) (api.Empty, []byte, error) {
	return api.Empty{}, nil, s.Jobs.Stop(ctx, ask.ID)
}

func (s *server) delete(ctx context.Context, ask api.ByID, _ protocol.Request) (api.Empty, []byte, error) {
	return api.Empty{}, nil, s.Jobs.Delete(ctx, ask.ID)
}

func (s *server) report(ctx context.Context, ask api.ByID, _ protocol.Request) (jobs.Report, []byte, error) {
	report, err := s.Jobs.Report(ctx, ask.ID)
	return report, nil, err
}

func (s *server) result(ctx context.Context, ask api.ResultRequest, _ protocol.Request) (json.RawMessage, []byte, error) {
	result, err := s.Jobs.Result(ctx, ask.ID, ask.Index)
	if err != nil {
		return nil, nil, err
	}
	body, data, err := protocol.ResultAnswer(result)
	if err != nil {
		return nil, nil, err
	}
	text, err := json.Marshal(body)
	return text, data, err
}

func (s *server) table(ctx context.Context, ask api.ByID, _ protocol.Request) (api.Empty, []byte, error) {
	report, err := s.Jobs.Report(ctx, ask.ID)
	if report.Board == nil {
		return api.Empty{}, nil, cmp.Or(err, errors.New("the job has no leaderboard"))
	}
	return api.Empty{}, report.Board.CSV(), nil
}

func (s *server) files(ctx context.Context, ask api.ByID, _ protocol.Request) (api.FilesResult, []byte, error) {
	files, err := s.Jobs.Files(ctx, ask.ID)
	return api.FilesResult{Files: files}, nil, err
}

func (s *server) file(ctx context.Context, ask api.FileRequest, _ protocol.Request) (api.Empty, []byte, error) {
	data, err := s.Jobs.File(ctx, ask.ID, ask.Path)
	return api.Empty{}, data, err
}

// evaluate is a job that lasts as long as its request.
func (s *server) evaluate(
	ctx context.Context, backend string, policy *policy.Policy, settings rollout.Settings, progress func(rollout.Progress),
) (*rollout.Result, error) {
	id, err := s.Jobs.Upload(ctx, policy)
	if err != nil {
		return nil, err
	}
	spec := race.Spec{Policies: []race.Candidate{{Policy: id, Name: "the policy"}}, Settings: settings}
	job, err := s.Jobs.Submit(ctx, jobs.Submission{Title: "An evaluation that its client waits for", Backend: backend, Evaluation: &spec})
	if err != nil {
		return nil, err
	}
	view, err := s.Jobs.Watch(ctx, job.ID, func(v jobs.View) {
		progress(rollout.Progress{Done: v.Job.Done, Total: v.Job.Total, Steps: v.Job.Steps})
	})
	after, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err != nil {
		if err = s.Jobs.Stop(after, job.ID); err == nil {
			view, err = s.Jobs.Watch(after, job.ID, nil)
		}
	}
	defer s.Jobs.Delete(after, job.ID) //nolint:errcheck // or else it stays in the list, where it can be deleted
	switch {
	case err != nil:
		return nil, err
	case view.Job.State == jobs.Failed:
		return nil, errors.New(view.Job.Error)
	case view.Job.Done == 0:
		return nil, context.Canceled
	}
	return s.Jobs.Result(after, job.ID, 0)
}
