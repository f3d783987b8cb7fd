package jobs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/train"
)

// savingTime is how long a stopped job waits for its sessions to save. One that takes longer keeps its last checkpoint.
const savingTime = 600 * time.Millisecond

// training gives a run's sessions to the workers.
type training struct {
	*leader
	ids      []train.SessionID
	trials   []map[string]string // the settings in which they differ
	bodies   map[train.SessionID][]Session
	failures map[train.SessionID]string
	finished map[train.SessionID]bool
	inFlight map[train.SessionID]bool // those with a shard; true once a worker has begun it
}

func (l *leader) train() error {
	ids, trials := l.SessionIDs, l.Trials
	if ids == nil {
		run, err := train.OpenRun(envs.InMemory(l.Folder))
		if err != nil {
			return err
		}
		ids, trials = run.Sessions(), run.TrialSettings()
	}
	l.kind = &training{
		leader: l, ids: ids, trials: trials,
		bodies: map[train.SessionID][]Session{}, failures: map[train.SessionID]string{},
		finished: map[train.SessionID]bool{}, inFlight: map[train.SessionID]bool{},
	}
	return nil
}

func (t *training) run(ctx context.Context) error {
	for len(t.finished) < len(t.ids) {
		room := t.slots(t.Queue)
		for _, id := range t.ids {
			if _, issued := t.inFlight[id]; t.leading() && len(t.inFlight) < room && !issued && !t.finished[id] {
				if err := t.issue(ctx, t.Queue, shard{Session: &id, Sessions: len(t.ids)}); err != nil {
					return err
				}
				t.inFlight[id] = false
			}
		}
		if err := t.read(ctx); errors.Is(err, errStopped) {
			return t.drain(ctx)
		} else if err != nil {
			return err
		}
	}
	if id := t.ids[0]; len(t.failures) == len(t.ids) {
		return fault{fmt.Errorf("session %d of trial %d: %s", id.Session, id.Trial, t.failures[id])}
	}
	return nil
}

func (t *training) read(ctx context.Context) error {
	got, err := t.next(ctx)
	if got.Kind == eventLead {
		clear(t.inFlight)
	}
	if err != nil || got.Shard.Session == nil {
		return err
	}
	id := *got.Shard.Session
	if got.Sessions != nil {
		t.bodies[id] = got.Sessions
	}
	if got.Kind == eventReturned {
		delete(t.inFlight, id)
	} else {
		t.inFlight[id] = true
	}
	if got.Error != "" {
		t.failures[id] = got.Error
	}
	if got.Error != "" || got.Finished {
		t.finished[id] = true
	}
	return nil
}

// drain tells the workers to stop, and lets them save.
func (t *training) drain(ctx context.Context) error {
	t.State = Stopping
	if err := t.save(ctx, &t.record); err != nil {
		return err
	}
	busy := func(id train.SessionID) bool { return t.inFlight[id] }
	for began := time.Now(); time.Since(began) < savingTime && slices.ContainsFunc(t.ids, busy); {
		if err := t.read(ctx); err != nil && !errors.Is(err, errStopped) {
			return err
		}
	}
	return errStopped
}

func (t *training) stateOf(id train.SessionID) State {
	switch {
	case t.failures[id] != "":
		return Failed
	case t.finished[id]:
		return Done
	case t.bodies[id] == nil:
		return Queued
	case t.Over():
		return Stopped
	}
	return Running
}

func (t *training) survey() (s Standing) {
	t.Done, t.FailedSessions = 0, len(t.failures)
	for _, id := range t.ids {
		bodies := t.bodies[id]
		if bodies == nil {
			bodies = []Session{{Outcome: train.Outcome{SessionID: id, BestScore: jsonnum.Float(math.NaN())}}}
		}
		for _, body := range bodies {
			body.State, body.Settings, body.Error = t.stateOf(id), t.trials[id.Trial], t.failures[id]
			s.Sessions = append(s.Sessions, body)
			t.Done += body.Frames
		}
	}
	t.Steps, t.Total = t.Done, max(t.Total, t.Done) // a session ends on a whole step of all its environments
	return s
}

func (t *training) report(ctx context.Context) (Report, error) {
	if len(t.ids) > len(t.trials) { // a worker's log of a trial tells only of its own session
		run, err := train.OpenRun(envs.InMemory(t.Folder))
		if err == nil {
			err = run.WriteTrialLogs(endedFolder{t.Store, ctx, t.ID}, t.failures)
		}
		if err != nil { // as where the leader lacks the environment
			slog.Warn("the trials' logs are not joined", "job", t.ID, "error", err)
		}
	}
	return Report{Standing: t.survey()}, ctx.Err()
}

// An endedFolder is what the sessions of a job have written, once they write no more.
type endedFolder struct {
	store *Store
	ctx   context.Context
	job   string
}

func (f endedFolder) Open(name string) (fs.File, error) {
	data, err := f.store.runs.get(f.ctx, f.job+"/"+name)
	if err != nil {
		return nil, err
	}
	return envs.InMemory(map[string][]byte{name: data}).Open(name)
}

func (f endedFolder) WriteFile(name string, data []byte) error {
	if err := f.store.claim(f.ctx, len(data)); err != nil {
		return err
	}
	return f.store.runs.put(f.ctx, f.job+"/"+name, data)
}
