package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/lab"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/folder"
)

// runOnDisk is a run and its locked folder.
type runOnDisk struct {
	*lab.Run
	dir   string
	store *folder.Folder
}

type trainOutput struct {
	Dir         string           `json:"dir"`
	Interrupted bool             `json:"interrupted,omitempty"`
	Sessions    []trainedSession `json:"sessions"`
}

type trainedSession struct {
	lab.Outcome
	Error string `json:"error,omitempty"` // why it stopped early
}

// train runs the sessions on all cores. One that fails does not stop the others.
func (r *runOnDisk) train(ctx context.Context, c console, backend string, asJSON bool) error {
	ids, total := r.Sessions(), int64(0)
	for _, id := range ids {
		total += r.Frames(id)
	}
	bar := c.progress(total, r.Name(), "frames")
	parallel := min(len(ids), runtime.GOMAXPROCS(0))
	sessions, failures := make([][]trainedSession, len(ids)), make([]error, len(ids))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, id := range ids {
		group.Go(func() error {
			if ctx.Err() == nil {
				sessions[i], failures[i] = r.trainSession(ctx, backend, runtime.GOMAXPROCS(0)/parallel, id, bar.Add64)
			}
			if failures[i] != nil {
				failures[i] = fmt.Errorf("session %d of trial %d: %w", id.Session, id.Trial, failures[i])
			}
			return nil
		})
	}
	_, _ = group.Wait(), bar.Clear()

	output := trainOutput{Dir: r.dir, Interrupted: ctx.Err() != nil, Sessions: append([]trainedSession{}, slices.Concat(sessions...)...)}
	if output.Interrupted && !r.KeepsState() {
		c.warn("stopped; the snapshot mode none saves only the logs, so --resume would train from the start")
	} else if output.Interrupted {
		c.warn("stopped and saved; go on with: rollscope train --resume %q", r.dir)
	}
	if _, err := fs.Stat(r.store, "info"); err == nil { // there are logs
		if _, err := writeRunAnalysis(context.WithoutCancel(ctx), r.dir); err != nil {
			c.warn("the run is saved, but its analysis is not: %v", err)
		}
	}
	printing := output.print(c, asJSON)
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
	ctx context.Context, backendName string, threads int, id lab.SessionID, count func(frames int64) error,
) ([]trainedSession, error) {
	backend, err := device.Open(backendName, threads)
	if err != nil {
		return nil, err
	}
	recorder, err := r.Open(r.store, backend, id)
	if err != nil {
		return nil, err
	}
	defer recorder.Close()
	var counted int64
	progress := func(p lab.Progress) {
		_ = count(p.Frames - counted) // a bar that cannot be drawn is no failure
		counted = p.Frames
	}
	progress(recorder.History())
	if err = recorder.Train(ctx, progress); errors.Is(err, context.Canceled) {
		err = nil
	}

	var sessions []trainedSession
	for _, outcome := range recorder.Outcomes() {
		s := trainedSession{Outcome: outcome}
		for _, path := range []*string{&s.Best, &s.Last} {
			if *path != "" {
				*path = filepath.Join(r.dir, filepath.FromSlash(*path))
			}
		}
		if err != nil {
			s.Error = err.Error()
		}
		sessions = append(sessions, s)
	}
	return sessions, err
}

func (o trainOutput) print(c console, asJSON bool) error {
	if asJSON {
		return c.printJSON(o)
	}
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "trial\tsession\tframes\tbest score\tbest snapshot")
	for _, s := range o.Sessions {
		fmt.Fprintf(w, "%d\t%d %s\t%d\t%.4g\t%s\n", s.Trial, s.Session, s.Body, s.Frames, s.BestScore, s.Best)
	}
	fmt.Fprintf(w, "\nLogs, graphs and snapshots are in %s\n", o.Dir)
	return w.Flush()
}
