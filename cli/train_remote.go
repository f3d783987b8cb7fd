package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/folder"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

// newFolder takes the files of a run that has not begun.
type newFolder struct {
	fstest.MapFS
	files map[string][]byte
}

func (f newFolder) WriteFile(name string, data []byte) error {
	f.files[name] = data
	return nil
}

// runThere trains on the server, and then copies the run's folder.
func (t *trainCommand) runThere(ctx context.Context, c console) error {
	client, err := connect(ctx, c, t.Server, t.Token)
	if err != nil {
		return err
	}
	defer client.Close()
	defer useHost(client.Envs(ctx))()
	run, err := t.plan(c)
	if err != nil {
		return wrongCall{err}
	}
	planned := newFolder{files: map[string][]byte{}}
	if err := errors.Join(checkVacant(t.Out), run.Create(planned)); err != nil {
		return err
	}
	for _, notice := range run.Notices() {
		c.warn("%s", notice)
	}
	job, err := client.Submit(ctx, jobs.Submission{Backend: t.Backend, Folder: planned.files})
	if err != nil {
		return err
	} else if t.Detach {
		return printDetached(c, job, t.JSON)
	}
	view, err := seeThrough(ctx, c, client, job.ID)
	if err != nil {
		return err
	}
	return fetchRun(context.WithoutCancel(ctx), c, client, view, t.Out, t.JSON)
}

// checkVacant refuses a folder that holds anything but hidden files.
func checkVacant(dir string) error {
	entries, _ := os.ReadDir(dir) // one that is missing will be made
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' }); i >= 0 {
		return fmt.Errorf("%s: the folder is not empty (it has %s), and a new run never overwrites: choose another", dir, entries[i].Name())
	}
	return nil
}

// fetchRun makes the folder of a training that is over, as if it had run here.
func fetchRun(ctx context.Context, c console, client *client.Client, view jobs.View, dir string, asJSON bool) error {
	dir, err := makeRunDir(dir, folderName(view.Job.Title))
	if err != nil {
		return err
	}
	store, err := folder.Open(dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if err := checkVacant(dir); err != nil {
		return errors.Join(err, store.Abandon())
	}
	defer store.Close()
	if err := download(ctx, c, client, view.Job.ID, store); err != nil {
		return fmt.Errorf("%w; the run is still on the server: see `rollscope jobs wait %s`", err, view.Job.ID)
	}
	begun := slices.DeleteFunc(slices.Clone(view.Sessions), func(s jobs.Session) bool { return s.State == jobs.Queued })
	output := trainOutput{Job: view.Job.ID, Dir: dir, Interrupted: view.Job.State == jobs.Stopped, Sessions: begun}
	if output.Interrupted {
		c.warn("the job was stopped; go on here with: rollscope train --resume %q", dir)
	}
	failures := map[train.SessionID]string{}
	for _, s := range view.Sessions {
		if failures[s.SessionID] = s.Error; s.Error != "" && view.Job.State != jobs.Failed {
			c.warn("session %d of trial %d: %s", s.Session, s.Trial, s.Error)
		}
	}
	run, err := train.OpenRun(store)
	if err == nil {
		err = run.WriteTrialLogs(store, failures)
	}
	if err != nil {
		c.warn("the run is saved, but its trials' logs are not: %v", err)
	}
	if err := output.finish(ctx, c, asJSON); err != nil || output.Interrupted {
		return err
	}
	return shortfall(view.Job)
}
