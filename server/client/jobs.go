package client

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

type object = map[string]any

func ask[Result any](ctx context.Context, c *Client, request string, body any, data []byte) (result Result, answered []byte, err error) {
	err = c.Do(ctx, func(peer *protocol.Client) (err error) {
		answered, err = peer.Ask(ctx, request, body, data, nil, &result)
		return err
	})
	return result, answered, err
}

// Upload sends a policy's file.
func (c *Client) Upload(ctx context.Context, name string, file []byte) (race.Candidate, error) {
	who, _, err := ask[race.Candidate](ctx, c, "upload", object{"name": name}, file)
	return who, err
}

// Submit gives the job an id if it has none, so that it is accepted only once however often it is sent.
func (c *Client) Submit(ctx context.Context, sub jobs.Submission) (jobs.Job, error) {
	body := struct {
		jobs.Submission
		Training object `json:"training,omitempty"`
	}{Submission: sub}
	body.ID = cmp.Or(sub.ID, jobs.NewID())
	var data []byte
	if sub.Folder != nil {
		spans := object{}
		for name, file := range sub.Folder {
			spans[name], data = object{"at": len(data), "size": len(file)}, append(data, file...)
		}
		body.Training = object{"files": spans}
	}
	view, _, err := ask[jobs.View](ctx, c, "submit", body, data)
	return view.Job, err
}

// Watch waits for a job to end. If ctx ends first, the job goes on.
func (c *Client) Watch(ctx context.Context, id string, progress func(jobs.View)) (last jobs.View, err error) {
	report := func(body json.RawMessage) {
		if view := new(jobs.View); progress != nil && json.Unmarshal(body, view) == nil {
			progress(*view)
		}
	}
	err = c.Do(ctx, func(peer *protocol.Client) error {
		_, err := peer.Ask(ctx, "watch", object{"id": id}, nil, report, &last)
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
	listing, _, err := ask[jobs.Listing](ctx, c, "jobs", object{"limit": limit}, nil)
	return listing, err
}

// Stop asks a job to end with what it has.
func (c *Client) Stop(ctx context.Context, id string) error {
	_, _, err := ask[object](ctx, c, "stop", object{"id": id}, nil)
	return err
}

// Delete removes a job that is over.
func (c *Client) Delete(ctx context.Context, id string) error {
	_, _, err := ask[object](ctx, c, "delete", object{"id": id}, nil)
	return err
}

// Report returns the outcome of a job that is over, with any arrays of its results.
func (c *Client) Report(ctx context.Context, id string) (jobs.Report, error) {
	report, _, err := ask[jobs.Report](ctx, c, "report", object{"id": id}, nil)
	for i, result := range report.Results {
		if settings := report.Board.Settings; err == nil && result != nil && (settings.PerEpisode || settings.Record) {
			report.Results[i], err = c.result(ctx, id, i)
		}
	}
	return report, err
}

func (c *Client) result(ctx context.Context, id string, index int) (result *rollout.Result, err error) {
	err = c.Do(ctx, func(peer *protocol.Client) (err error) {
		result, err = peer.Result(ctx, id, index)
		return err
	})
	return result, err
}

// Files lists the folder of a training job.
func (c *Client) Files(ctx context.Context, id string) ([]jobs.File, error) {
	listing, _, err := ask[struct{ Files []jobs.File }](ctx, c, "files", object{"id": id}, nil)
	return listing.Files, err
}

// File returns one of those that Files lists.
func (c *Client) File(ctx context.Context, id, path string) ([]byte, error) {
	_, data, err := ask[object](ctx, c, "file", object{"id": id, "path": path}, nil)
	return data, err
}
