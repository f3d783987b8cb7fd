package client

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/api"
	"github.com/rollscope/rollscope/server/jobs"
)

// ask sends a request, again after each lost connection.
func ask[Body, Result any](ctx context.Context, c *Client, method api.Method[Body, Result], body Body, data []byte) (result Result, answered []byte, err error) {
	err = c.Do(ctx, func(peer *protocol.Client) (err error) {
		answered, err = peer.Ask(ctx, string(method), body, data, nil, &result)
		return err
	})
	return result, answered, err
}

// Upload sends a policy's file.
func (c *Client) Upload(ctx context.Context, name string, file []byte) (race.Candidate, error) {
	candidate, _, err := ask(ctx, c, api.Upload, api.UploadRequest{Name: name}, file)
	return candidate, err
}

// Submit gives the job an id if it has none, so that it is accepted only once however often it is sent.
func (c *Client) Submit(ctx context.Context, sub jobs.Submission) (jobs.Job, error) {
	sub.ID = cmp.Or(sub.ID, jobs.NewID())
	body := api.SubmitRequest{Submission: sub}
	var data []byte
	if sub.Folder != nil {
		body.Training = &api.Training{Files: map[string]api.Span{}}
		for name, file := range sub.Folder {
			body.Training.Files[name] = api.Span{At: len(data), Size: len(file)}
			data = append(data, file...)
		}
	}
	view, _, err := ask(ctx, c, api.Submit, body, data)
	return view.Job, err
}

// Watch waits for a job to end. If ctx ends first, the job goes on.
func (c *Client) Watch(ctx context.Context, id string, progress func(jobs.View)) (last jobs.View, err error) {
	report := func(body json.RawMessage) {
		var view jobs.View
		if err := json.Unmarshal(body, &view); err == nil && progress != nil {
			progress(view)
		}
	}
	err = c.Do(ctx, func(peer *protocol.Client) error {
		_, err := peer.Ask(ctx, string(api.Watch), api.ByID{ID: id}, nil, report, &last)
		return err
	})
	return last, err
}

// Job returns a job as it is now.
func (c *Client) Job(ctx context.Context, id string) (jobs.Job, error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var seen jobs.Job
	last, err := c.Watch(watching, id, func(view jobs.View) {
		seen = view.Job
		stop()
	})
	if seen.ID != "" {
		return seen, nil
	}
	return last.Job, err
}

// List returns the newest jobs.
func (c *Client) List(ctx context.Context, limit int) (jobs.Listing, error) {
	listing, _, err := ask(ctx, c, api.List, api.ListRequest{Limit: limit}, nil)
	return listing, err
}

// Stop asks a job to end with what it has.
func (c *Client) Stop(ctx context.Context, id string) error {
	_, _, err := ask(ctx, c, api.Stop, api.ByID{ID: id}, nil)
	return err
}

// Delete removes a job that is over.
func (c *Client) Delete(ctx context.Context, id string) error {
	_, _, err := ask(ctx, c, api.Delete, api.ByID{ID: id}, nil)
	return err
}

// Report returns the outcome of a job that is over, with any arrays of its results.
func (c *Client) Report(ctx context.Context, id string) (jobs.Report, error) {
	report, _, err := ask(ctx, c, api.Report, api.ByID{ID: id}, nil)
	if err != nil || report.Board == nil || !report.Board.Settings.PerEpisode && !report.Board.Settings.Record {
		return report, err
	}
	for i, result := range report.Results {
		if result == nil {
			continue
		}
		if report.Results[i], err = c.result(ctx, id, i); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (c *Client) result(ctx context.Context, id string, index int) (*rollout.Result, error) {
	body, data, err := ask(ctx, c, api.Result, api.ResultRequest{ID: id, Index: index}, nil)
	if err != nil {
		return nil, err
	}
	return protocol.ReadResult(body, data)
}

// Files lists the folder of a training job.
func (c *Client) Files(ctx context.Context, id string) ([]jobs.File, error) {
	listing, _, err := ask(ctx, c, api.Files, api.ByID{ID: id}, nil)
	return listing.Files, err
}

// File returns one of those that Files lists.
func (c *Client) File(ctx context.Context, id, path string) ([]byte, error) {
	_, data, err := ask(ctx, c, api.File, api.FileRequest{ID: id, Path: path}, nil)
	return data, err
}
