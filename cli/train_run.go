package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/folder"
	"github.com/rollscope/rollscope/server/jobs"
)

// runOnDisk is a run and its locked folder.
type runOnDisk struct {
	*train.Run
	dir         string
	store       *folder.Folder
	resumeFlags string // that --resume needs
}

type trainOutput struct {
	Job         string         `json:"job,omitempty"`
	Dir         string         `json:"dir"`
	Interrupted bool           `json:"interrupted,omitempty"`
	Sessions    []jobs.Session `json:"sessions"`
	Sweep       *report.Sweep  `json:"sweep,omitempty"` // of a search that has ended
}

// train runs the sessions on all cores, which the few that are left for the last round share among them. One
// that fails does not stop the others.
func (r *runOnDisk) train(ctx context.Context, c console, backend string, asJSON bool) error {
	ids, total := r.Sessions(), int64(0)
	for _, id := range ids {
		total += r.Frames(id)
	}
	bar := c.progress(total, r.Name(), "frames")
	parallel := min(len(ids), runtime.GOMAXPROCS(0))
	sessions, failures := make([][]jobs.Session, len(ids)), make([]error, len(ids))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, id := range ids {
		group.Go(func() error {
			if ctx.Err() == nil {
				sessions[i], failures[i] = r.trainSession(ctx, backend, runtime.GOMAXPROCS(0)/min(parallel, len(ids)-i/parallel*parallel), id, bar.Add64)
			}
			if failures[i] != nil {
				failures[i] = fmt.Errorf("session %d of trial %d: %w", id.Session, id.Trial, failures[i])
			}
			return nil
		})
	}
	_ = group.Wait() // the failures are kept apart
	_ = bar.Clear()

	output := trainOutput{Dir: r.dir, Interrupted: ctx.Err() != nil, Sessions: slices.Concat(sessions...)}
	if output.Interrupted && !r.KeepsState() {
		c.warn("stopped; the snapshot mode none saves only the logs, so --resume would train from the start")
	} else if output.Interrupted {
		c.warn("stopped and saved; go on with: rollscope train --resume %q%s", r.dir, r.resumeFlags)
	}
	printing := output.finish(context.WithoutCancel(ctx), c, asJSON)
	if !slices.Contains(failures, nil) {
		return errors.Join(append(failures, printing)...)
	}
	for _, failure := range failures {
		if failure != nil {
			c.warn("%v", failure)
		}
	}
	return printing
}

func (r *runOnDisk) trainSession(
	ctx context.Context, backendName string, threads int, id train.SessionID, count func(frames int64) error,
) ([]jobs.Session, error) {
	backend, err := device.OpenForTraining(backendName, threads, r.Workload())
	if err != nil {
		return nil, err
	}
	recorder, err := r.Open(r.store, backend, id)
	if err != nil {
		return nil, err
	}
	defer recorder.Close()
	var counted int64
	progress := func(p train.Progress) {
		_ = count(p.Frames - counted) // a bar that cannot be drawn is no failure
		counted = p.Frames
	}
	progress(recorder.History())
	if err = recorder.Train(ctx, progress); errors.Is(err, context.Canceled) {
		err = nil
	}

	var sessions []jobs.Session
	for _, outcome := range recorder.Outcomes() {
		s := jobs.Session{Outcome: outcome}
		if err != nil {
			s.Error = err.Error()
		}
		sessions = append(sessions, s)
	}
	return sessions, err
}

// finish analyses the run's logs, and prints its sessions with the paths of their snapshots.
func (o trainOutput) finish(ctx context.Context, c console, asJSON bool) error {
	if _, err := os.Stat(filepath.Join(o.Dir, "info")); err == nil { // there are logs
		result, err := writeRunAnalysis(ctx, o.Dir)
		if err != nil {
			c.warn("the run is saved, but its analysis is not: %v", err)
		}
		if result != nil && result.Sweep != nil && !o.Interrupted {
			o.Sweep = result.Sweep
			unrankFailed(o.Sweep, o.Sessions)
		}
	}
	o.Sessions = append([]jobs.Session{}, o.Sessions...)
	for i := range o.Sessions {
		for _, path := range []*string{&o.Sessions[i].Best, &o.Sessions[i].Last} {
			if *path != "" {
				*path = filepath.Join(o.Dir, filepath.FromSlash(*path))
			}
		}
	}
	for _, s := range o.Sessions {
		if s.BlewUp > 0 {
			c.warn("session %d of trial %d: the simulation blew up in %d episodes, which were cut short at that step", s.Session, s.Trial, s.BlewUp)
		}
	}
	if asJSON {
		return c.printJSON(o)
	}
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "trial\tsession\tframes\tbest score\tbest snapshot")
	for _, s := range o.Sessions {
		fmt.Fprintf(w, "%d\t%d %s\t%d\t%.4g\t%s\n", s.Trial, s.Session, plain.Visible(s.Body), s.Frames, s.BestScore, plain.Visible(s.Best))
	}
	fmt.Fprintf(w, "\nLogs, graphs and snapshots are in %s\n", plain.Visible(o.Dir))
	err := w.Flush()
	if o.Sweep != nil {
		printSweep(c.out, o.Sweep)
	}
	return err
}
