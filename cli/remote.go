package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

// transfers is how many files travel at once.
const transfers = 8

var errInterrupted = errors.New("interrupted")

// serverFlags send a command's work to a server, as a job.
type serverFlags struct {
	Server string `placeholder:"URL" help:"Run as a job on the server at this address."`
	tokenFlag
	Detach bool `help:"Print the job's id and leave it running. 'rollscope jobs wait' gets its result."`
}

type tokenFlag struct {
	Token string `placeholder:"T" env:"ROLLSCOPE_TOKEN" help:"The server's token (default: the address's, or that of your own server on its port)."`
}

func (s serverFlags) checkServer() error {
	if s.Detach && s.Server == "" {
		return errors.New("--detach needs --server")
	}
	return nil
}

func connect(ctx context.Context, c console, address, token string) (*client.Client, error) {
	conn, err := client.Dial(ctx, address, token)
	if errors.Is(err, client.ErrAddress) {
		return nil, wrongCall{err}
	} else if err != nil {
		return nil, err
	}
	conn.Lost = func(cause error) { c.warn("%v; connecting again", cause) }
	return conn, nil
}

func printDetached(c console, job jobs.Job, asJSON bool) error {
	if asJSON {
		return c.printJSON(map[string]string{"job": job.ID})
	}
	_, err := fmt.Fprintln(c.out, job.ID)
	return err
}

// watch shows a job's progress until it ends, or ctx does.
func watch(ctx context.Context, c console, client *client.Client, id string) (jobs.View, error) {
	bar := c.progress(1, "job "+id, "")
	defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no failure
	var stalled string
	view, err := client.Watch(ctx, id, func(v jobs.View) {
		if v.Job.Stalled != stalled && v.Job.Stalled != "" {
			c.warn("%s", v.Job.Stalled)
		}
		stalled = v.Job.Stalled
		bar.Describe(describeState(v.Job) + " " + strings.Join(v.Job.Where, ", "))
		bar.ChangeMax64(v.Job.Total + 1) // a full bar draws no more
		_ = bar.Set64(v.Job.Done)
	})
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	return view, err
}

// seeThrough watches a job of this command's. Ctrl-C stops it, and then waits for what it has.
func seeThrough(ctx context.Context, c console, client *client.Client, id string) (view jobs.View, err error) {
	if view, err = watch(ctx, c, client, id); errors.Is(err, errInterrupted) {
		after, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
		defer cancel()
		if err = client.Stop(after, id); err == nil {
			view, err = client.Watch(after, id, nil)
		}
	}
	if err != nil {
		err = fmt.Errorf("%w; the job may still be running: see `rollscope jobs wait %s`", err, id)
	}
	return view, err
}

// shortfall says why a job that is over is not done.
func shortfall(job jobs.Job) error {
	switch job.State {
	case jobs.Stopped:
		return errors.New("the job was stopped")
	case jobs.Failed:
		return errors.New(job.Error)
	}
	return nil
}

// submit uploads the policies, and makes them a job.
func (ev *evaluation) submit(ctx context.Context, client *client.Client) (jobs.Job, error) {
	if n := len(ev.policies); n > jobs.MaxPolicies {
		return jobs.Job{}, wrongCall{fmt.Errorf("a job takes at most %d policies, not %d", jobs.MaxPolicies, n)}
	}
	bar := ev.progress(int64(len(ev.policies)), "uploading", "policies")
	defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no failure
	group, uploading := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for i := range ev.entries.Policies {
		who := &ev.entries.Policies[i]
		policy, err := ev.policy(i)
		if err != nil {
			return jobs.Job{}, errors.Join(fmt.Errorf("%s: %w", who.Name, err), group.Wait())
		}
		group.Go(func() error {
			uploaded, err := client.Upload(uploading, who.Name, policy.Encode())
			who.Policy, _ = uploaded.Policy, bar.Add(1)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return jobs.Job{}, err
	}
	return client.Submit(ctx, jobs.Submission{Backend: ev.Backend, Evaluation: &ev.entries.Spec})
}

// download copies a training job's folder.
func download(ctx context.Context, c console, client *client.Client, id string, store policy.Store) error {
	files, err := client.Files(ctx, id)
	if err != nil {
		return err
	}
	bar := c.progress(int64(len(files)), "downloading", "files")
	defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no failure
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for _, file := range files {
		group.Go(func() error {
			if !fs.ValidPath(file.Path) || strings.ContainsAny(file.Path, `\:`) {
				return fmt.Errorf("the server lists %q, which is not a path within the run", file.Path)
			}
			data, err := client.File(ctx, id, file.Path)
			if err != nil {
				return err
			}
			_ = bar.Add(1)
			return store.WriteFile(file.Path, data)
		})
	}
	return group.Wait()
}
