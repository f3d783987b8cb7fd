package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

// trainTurn is how long a session keeps its worker while others wait.
const trainTurn = 2 * time.Second

// A runFolder is one session's view of its run's folder. It writes only while it holds the session's lease, so a worker that
// was given up for dead cannot put older files over those of its successor.
type runFolder struct {
	fs.FS // as it was when the session was opened, which is the only time that it reads

	store    *Store
	ctx      context.Context
	job      string
	lease    string
	revision uint64
	trouble  error // of the store, as opposed to the training
}

// renew keeps the lease. Its value is empty until the session is over, and then the event that says so.
func (f *runFolder) renew(value []byte) (err error) {
	f.revision, err = retry(f.ctx, func(ctx context.Context) (uint64, error) {
		return f.store.leases.Update(ctx, f.lease, value, f.revision)
	})
	if conflict(err) {
		return errSuperseded
	}
	return err
}

func (s *Store) endLeases(ctx context.Context, job string) error {
	stream, err := retry(ctx, func(ctx context.Context) (jetstream.Stream, error) { return s.js.Stream(ctx, "KV_"+s.leases.Bucket()) })
	if err != nil {
		return err
	}
	return purge(ctx, stream, "$KV."+s.leases.Bucket()+"."+job+".>")
}

func (f *runFolder) WriteFile(name string, data []byte) error {
	err := f.store.claim(f.ctx, len(data))
	if errors.Is(err, errFull) {
		return err
	}
	err = cmp.Or(f.trouble, err)
	if err == nil {
		err = f.renew(nil)
	}
	if err == nil {
		err = f.store.runs.put(f.ctx, f.job+"/"+name, data)
	}
	f.trouble = err
	return err
}

// load takes the lease and reads the session's files. If the session is over, it returns the event that says so instead.
func (f *runFolder) load(id train.SessionID) (over *event, err error) {
	entry, err := retry(f.ctx, func(ctx context.Context) (jetstream.KeyValueEntry, error) { return f.store.leases.Get(ctx, f.lease) })
	switch {
	case err == nil && len(entry.Value()) > 0:
		err = json.Unmarshal(entry.Value(), &over)
		return over, err
	case err == nil:
		f.revision = entry.Revision()
	case !errors.Is(err, jetstream.ErrKeyNotFound):
		return nil, err
	}
	var o input
	if err := cmp.Or(f.renew(nil), f.store.files.getJSON(f.ctx, inputObject(f.job), &o)); err != nil {
		return nil, err
	}
	if entry != nil { // it has run before
		written, err := f.store.runs.list(f.ctx, f.job+"/model/")
		own := regexp.MustCompile(fmt.Sprintf(`_t%d_s%d\D`, id.Trial, id.Session))
		for _, object := range written {
			if err == nil && own.MatchString(object.Name) {
				o.Folder[strings.TrimPrefix(object.Name, f.job+"/")], err = f.store.runs.get(f.ctx, object.Name)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	f.FS = envs.InMemory(o.Folder)
	return nil, nil
}

// train advances a session to its end, or saves it when ctx ends or its turn does. The context saving outlasts ctx.
func (x *executor) train(ctx, saving context.Context, sh shard, tell func(event) error) (event, error) {
	began := time.Now()
	folder := &runFolder{store: x.Store, ctx: saving, job: sh.Job, lease: fmt.Sprintf("%s.%d.%d", sh.Job, sh.Session.Trial, sh.Session.Session)}
	if over, err := folder.load(*sh.Session); err != nil {
		return event{}, err
	} else if over != nil {
		return *over, nil
	}
	e, err := x.advance(ctx, folder, sh, began, tell)
	if folder.trouble != nil {
		return e, folder.trouble
	}
	if err != nil {
		e.Error = err.Error()
	}
	if err != nil || e.Finished {
		return e, folder.renew(encode(e))
	}
	return e, nil
}

func (x *executor) advance(ctx context.Context, folder *runFolder, sh shard, began time.Time, tell func(event) error) (e event, err error) {
	run, err := train.OpenRun(folder)
	if err != nil {
		return e, err
	}
	backend, err := device.Open(sh.Backend, max(1, runtime.GOMAXPROCS(0)/sh.Sessions))
	if err != nil {
		return e, err
	}
	recorder, err := run.Open(folder, backend, *sh.Session)
	if err != nil {
		return e, err
	}
	defer recorder.Close()
	describe := func(kind string) event {
		e := event{Kind: kind, Backend: backend.Info().Backend, Device: backend.Info().Device, Finished: kind == eventReturned && recorder.Done()}
		for _, outcome := range recorder.Outcomes() {
			e.Sessions = append(e.Sessions, Session{Outcome: outcome})
		}
		return e
	}

	ctx, yield := context.WithCancel(ctx)
	defer yield()
	turnEnds := time.Now().Add(max(trainTurn, 10*time.Since(began)))
	var told time.Time
	frames, interval := recorder.History().Frames, tick
	err = recorder.Train(ctx, func(p train.Progress) {
		Steps.Add(p.Frames - frames)
		frames = p.Frames
		if time.Since(told) < interval {
			return
		}
		// A long session tells less often, since its events are kept until the job ends.
		told, interval = time.Now(), min(max(tick, time.Since(began)/100), silence)
		_ = tell(describe(eventProgress)) // another follows
		if run.KeepsState() && told.After(turnEnds) && x.othersWait(ctx) {
			yield()
		}
	})
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	return describe(eventReturned), err
}

func (x *executor) othersWait(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, beat)
	defer cancel()
	info, err := x.shards.Info(ctx)
	return err == nil && info.NumPending > 0
}
