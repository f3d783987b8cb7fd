package train

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime/debug"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/agent"
)

// release gives back the memory of a state file of so many bytes, once nothing holds it. The collector would otherwise let a second
// and a third pile up, each as large as a replay memory.
func release(bytes int) {
	if bytes > 32<<20 {
		debug.FreeOSMemory()
	}
}

// Recorder is a Session that keeps its logs, snapshots and state in a run's folder.
type Recorder struct {
	*Session
	run     *Run
	id      SessionID
	name    string
	store   policy.Store
	mode    policy.Mode
	keepers []*policy.Keeper
	// The logs and the state are written at a checkpoint unless that would take over a tenth of the time.
	// Skipping loses no result, since a resumed session computes the same bits again.
	restUntil time.Time
}

// Open starts one of the run's sessions, or resumes it if the folder has its state. Sessions may be open at once.
func (r *Run) Open(store policy.Store, backend ir.Backend, id SessionID) (*Recorder, error) {
	if id.Trial < 0 || id.Trial >= len(r.plans) || id.Session < 0 || id.Session >= r.plans[id.Trial].Sessions {
		return nil, fmt.Errorf("the run has no session %d of trial %d", id.Session, id.Trial)
	}
	session, err := NewSession(backend, r.trials[id.Trial], r.seed(id))
	if err != nil {
		return nil, err
	}
	rec := &Recorder{Session: session, run: r, id: id, name: r.sessionName(id), store: store, mode: r.manifest.Snapshots.Mode}
	state, err := fs.ReadFile(store, stateFile(rec.name))
	defer release(len(state))
	if err == nil {
		err = session.Restore(state)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(
			fmt.Errorf("%s: %w. Delete it with the session's logs and snapshots, and the session is trained again from its start, to the same result", stateFile(rec.name), err),
			session.Close())
	}
	for _, b := range session.bodies {
		keeper := policy.NewKeeper(store, "model/"+rec.name+b.name, r.manifest.Snapshots, b.direction())
		if err := keeper.KeepBest(b.best); err != nil { // which mends a file that is lost or damaged
			return nil, errors.Join(err, session.Close())
		}
		rec.keepers = append(rec.keepers, keeper)
	}
	return rec, nil
}

func stateFile(session string) string { return "model/" + session + ".state" }

// Advance is Session.Advance, and writes what is due. If training fails the logs are written, and all else stays as it was.
func (r *Recorder) Advance() (Progress, error) {
	p, err := r.Session.Advance()
	if _, diverged := errors.AsType[*agent.Diverged](err); diverged {
		for _, b := range r.bodies {
			b.train.diverge(b.Frames(), b.plan.MaxFrame)
			b.eval.diverge(b.Frames(), b.plan.MaxFrame)
		}
	}
	if err != nil {
		return p, errors.Join(err, r.writeLogs(true, err.Error()))
	}
	iteration := false
	for _, c := range p.Checkpoints {
		if b := r.bodies[c.Body]; c.Eval {
			iteration = true
			if err := r.keepers[c.Body].Keep(b.scored, b.best); err != nil {
				return p, err
			}
		}
	}
	if r.Done() || iteration && time.Now().After(r.restUntil) {
		err = r.write(r.Done())
	}
	return p, err
}

// Stop saves a session that is not done, so that it can be resumed from this very step.
func (r *Recorder) Stop() error {
	for i, b := range r.bodies {
		if b.scored != nil || b.done() || b.Frames() == 0 {
			continue
		}
		policy, _, err := r.score(b)
		if err == nil {
			err = r.keepers[i].KeepLast(policy)
		}
		if err != nil {
			return errors.Join(err, r.write(true))
		}
	}
	return r.write(true)
}

// write saves the state last, so that the other files are never behind it.
func (r *Recorder) write(ending bool) error {
	began := time.Now()
	defer func() { r.restUntil = time.Now().Add(9 * time.Since(began)) }()
	if err := r.writeLogs(ending, ""); err != nil || r.mode == policy.None {
		return err
	}
	state, err := r.Save()
	if err != nil {
		return err
	}
	defer release(len(state))
	return r.store.WriteFile(stateFile(r.name), state)
}

func logFile(body, kind string) string { return "info/" + body + "_session_df_" + kind + ".csv" }

// writeLogs also writes the trial's if the session is ending, perhaps with a failure.
func (r *Recorder) writeLogs(ending bool, failure string) error {
	written := map[string][]byte{}
	for _, b := range r.bodies {
		for i, l := range []*log{&b.train, &b.eval} {
			if len(l.values) == 0 && l.diverged == nil {
				continue
			}
			name := logFile(r.name+b.name, []string{"train", "eval"}[i])
			written[name] = l.csv()
			if err := r.store.WriteFile(name, written[name]); err != nil {
				return err
			}
		}
	}
	if !ending {
		return nil
	}
	return r.run.writeTrialLog(r.store, r.id.Trial, written, map[SessionID]string{r.id: failure})
}

// Train advances the session to its end. If ctx is cancelled first, it saves the session and returns ctx's error.
func (r *Recorder) Train(ctx context.Context, progress func(Progress)) error {
	for !r.Done() {
		if ctx.Err() != nil {
			if err := r.Stop(); err != nil {
				return err
			}
			return ctx.Err()
		}
		p, err := r.Advance()
		if err != nil {
			return err
		}
		if progress != nil {
			progress(p)
		}
	}
	return nil
}

// Outcome is what a folder holds of one body's training. Paths are within the folder, and empty where no such file is kept.
type Outcome struct {
	SessionID
	Body   string `json:"body,omitempty"`
	Env    string `json:"env"`
	Frames int64  `json:"frames"`
	BlewUp int64  `json:"blew_up,omitempty"` // training episodes that were ended because the simulation became unstable
	Best   string `json:"best"`
	Last   string `json:"last"`
	// BestScore is the score of Best or, if no snapshot is kept, the best of any evaluation.
	BestScore jsonnum.Float `json:"best_score"`
}

// Outcomes describes each body.
func (r *Recorder) Outcomes() (outcomes []Outcome) {
	for i, described := range r.Bodies() {
		o := Outcome{
			SessionID: r.id, Body: described.Name, Env: described.Env, Frames: r.bodies[i].Frames(), BlewUp: r.bodies[i].Report().BlewUp,
			Last: r.keepers[i].Last(), BestScore: jsonnum.Float(math.NaN()),
		}
		var best *policy.Policy
		if o.Best, best = r.keepers[i].Best(); best == nil {
			best = r.Best(i)
		}
		if best != nil {
			o.BestScore = jsonnum.Float(best.Score)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}
