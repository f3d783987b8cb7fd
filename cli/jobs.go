package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

type jobsCommand struct {
	Server string `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The server's address (default: ${default})."`
	tokenFlag

	List   listJobs   `cmd:"" default:"withargs" help:"List the newest jobs."`
	Wait   waitJob    `cmd:"" help:"Wait for a job, and print what eval or train would. Ctrl-C leaves it running."`
	Stop   stopJobs   `cmd:"" help:"Stop jobs. They keep their partial results."`
	Delete deleteJobs `cmd:"" help:"Delete jobs that have ended, with their results."`
}

type (
	listJobs struct {
		Limit int  `default:"50" help:"How many to list."`
		JSON  bool `help:"Print one JSON object."`
	}
	waitJob struct {
		ID   string `arg:""`
		Out  string `placeholder:"PATH" help:"The folder for a run, or the CSV file for an evaluation."`
		JSON bool   `help:"Print one JSON object."`
	}
	stopJobs struct {
		IDs []string `arg:"" name:"id"`
	}
	deleteJobs stopJobs
)

func (j *jobsCommand) with(ctx context.Context, c console, work func(*client.Client) error) error {
	client, err := connect(ctx, c, j.Server, j.Token)
	if err != nil {
		return err
	}
	defer client.Close()
	defer useHost(client.Envs(ctx))()
	return work(client)
}

func (j *jobsCommand) each(ctx context.Context, c console, ids []string, act func(*client.Client, context.Context, string) error) error {
	return j.with(ctx, c, func(client *client.Client) (err error) {
		for _, id := range ids {
			err = errors.Join(err, act(client, ctx, id))
		}
		return err
	})
}

func (s *stopJobs) Run(ctx context.Context, c console, j *jobsCommand) error {
	return j.each(ctx, c, s.IDs, (*client.Client).Stop)
}

func (d *deleteJobs) Run(ctx context.Context, c console, j *jobsCommand) error {
	return j.each(ctx, c, d.IDs, (*client.Client).Delete)
}

func (w *waitJob) Run(ctx context.Context, c console, j *jobsCommand) error {
	return j.with(ctx, c, func(client *client.Client) error {
		if err := w.checkOut(ctx, client); err != nil {
			return err
		}
		view, err := watch(ctx, c, client, w.ID)
		if err != nil {
			return err
		}
		if view.Job.Kind == jobs.Training {
			return fetchRun(ctx, c, client, view, w.Out, w.JSON)
		}
		return (&evalCommand{Out: w.Out, JSON: w.JSON}).fetch(ctx, c, noticeBoard{}, client, view.Job)
	})
}

// checkOut refuses --out before the waiting, and not after it.
func (w *waitJob) checkOut(ctx context.Context, client *client.Client) error {
	if w.Out == "" {
		return nil
	}
	job, err := client.Job(ctx, w.ID)
	switch {
	case err != nil:
		return err
	case job.Kind == jobs.Training:
		return checkVacant(w.Out)
	}
	return checkOutput("--out", w.Out, resultsTable)
}

func (l *listJobs) Run(ctx context.Context, c console, j *jobsCommand) error {
	return j.with(ctx, c, func(client *client.Client) error {
		listing, err := client.List(ctx, l.Limit)
		if err != nil {
			return err
		} else if l.JSON {
			return c.printJSON(listing)
		}
		w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(w, "id\tcreated\tstate\tdone\ta second\tleft\ttitle\twhere")
		for _, job := range listing.Jobs {
			left := ""
			if job.SecondsLeft > 0 {
				left = (time.Duration(min(job.SecondsLeft, 1e9)) * time.Second).String()
			}
			fmt.Fprintf(w, "%s\t%s\t%s\t%d%%\t%.0f\t%s\t%s\t%s\n", job.ID, job.Created.Local().Format("Jan 2 15:04"), describeState(job),
				100*job.Done/max(1, job.Total), job.Rate, left, printable(job.Title), printable(strings.Join(job.Where, ", ")))
		}
		fmt.Fprintf(w, "\nJobs: %d. Workers: %d. Data: %.2f of %g GB.\n", listing.Count, len(listing.Workers), float64(listing.Used)/1e9, float64(listing.Limit)/1e9)
		if i := slices.IndexFunc(listing.Jobs, func(job jobs.Job) bool { return job.Stalled != "" }); i >= 0 {
			c.warn("%s", listing.Jobs[i].Stalled)
		}
		return w.Flush()
	})
}

func describeState(job jobs.Job) string {
	switch {
	case job.Stalled != "":
		return "stalled"
	case job.Place > 0:
		return fmt.Sprintf("queued (place %d)", job.Place)
	case job.FailedSessions > 0 && job.State != jobs.Failed:
		return fmt.Sprintf("%s (%d of %d failed)", job.State, job.FailedSessions, job.Sessions)
	case job.Partial:
		return string(job.State) + " (partial)"
	}
	return string(job.State)
}

// folderName makes a job's title safe as one part of a path.
func folderName(title string) string {
	name := []rune(title)
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' {
			name[i] = '_'
		}
	}
	return string(name[:min(len(name), 50)])
}
