package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/internal/device"
)

// maxDeliveries ends a shard that kills each worker that takes it, as by running it out of memory.
const maxDeliveries = 20

// ThisMachine describes the worker that this process would be.
func ThisMachine() *Worker {
	w := &Worker{ID: NewID(), Cores: runtime.GOMAXPROCS(0)}
	w.Name, _ = os.Hostname() // it is only shown
	for _, d := range device.List() {
		if d.Usable && !slices.Contains(w.Backends, d.Backend) {
			w.Backends = append(w.Backends, d.Backend)
		}
	}
	return w
}

// Enlist counts w, which may be nil, among the workers at once, before it is first heard of.
func (s *Store) Enlist(w *Worker) {
	if w != nil {
		s.crew.hear(*w)
	}
}

// Work leads jobs and, unless w is nil, takes their shards as that worker. When ctx ends, it hands its work back and returns nil.
func (s *Store) Work(ctx context.Context, w *Worker) error {
	group, live := errgroup.WithContext(ctx)
	group.Go(func() error { return s.takeJobs(live) })
	group.Go(func() error { s.sweepOften(live); return nil })
	if w != nil {
		group.Go(func() error {
			for ok := true; ok; ok = sleep(live, beat) {
				s.Enlist(w)
				_ = s.conn.Publish(crewSubject, encode(w)) // another follows
			}
			return nil
		})
		for _, lane := range append([]string{quickLane, autoLane, trainLane}, w.Backends...) {
			for range w.slots(lane) {
				group.Go(func() error { return (&hand{Store: s, host: w.Name}).takeShards(live, lane) })
			}
		}
	}
	err := group.Wait()
	_ = s.conn.FlushTimeout(beat) // what was handed back
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *Store) takeJobs(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var leaders sync.WaitGroup
	defer leaders.Wait()
	defer cancel(nil)
	lane, err := s.lane(ctx, jobLane)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		if m := s.receive(ctx, lane); m != nil {
			leaders.Go(func() {
				if err := s.hold(ctx, m, func() error { return s.lead(ctx, m) }); errors.Is(err, ErrVersion) {
					cancel(err)
				}
			})
		}
	}
	return context.Cause(ctx)
}

// A hand takes the shards of one lane, one at a time.
type hand struct {
	*Store
	host     string
	lane     jetstream.Consumer
	compiled []*compiled // the latest last
}

// Played counts the steps and frames of this process's shards.
var Played atomic.Int64

func (h *hand) takeShards(ctx context.Context, lane string) (err error) {
	if h.lane, err = h.Store.lane(ctx, lane); err != nil {
		return err
	}
	defer h.release(func(*compiled) bool { return true })
	for ctx.Err() == nil {
		if m := h.receive(ctx, h.lane); m != nil {
			if err := h.hold(ctx, m, func() error { return h.take(ctx, m) }); errors.Is(err, ErrVersion) {
				return err
			}
		}
		h.release(h.stale)
	}
	return nil
}

func (h *hand) take(ctx context.Context, m jetstream.Msg) error {
	var sh shard
	about, err := m.Metadata()
	if err != nil || json.Unmarshal(m.Data(), &sh) != nil || sh.Numerics != ir.NumericsVersion {
		_, err := h.agree(ctx, 0) // either this worker is out of date, or the shard is
		return err
	}
	job, open, err := h.open(ctx, sh.Job)
	if err != nil || open == nil {
		return err
	}
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(open, cancel)()
	saving, cancel := lasting(working)
	defer cancel()
	tell := func(e event) error {
		e.Shard, e.Host = sh, h.host
		_, err := h.publish(saving, eventsSubject(sh.Job), e)
		return err
	}

	var outcome event
	err = guarded(func() (err error) {
		switch {
		case about.NumDelivered > maxDeliveries:
			return fault{fmt.Errorf("%d workers in turn died or failed on it", maxDeliveries)}
		case sh.Session != nil:
			outcome, err = h.train(working, saving, sh, tell)
		case job.State == Queued:
			if err = tell(event{Kind: eventProgress}); err != nil {
				return err
			}
			fallthrough
		default:
			outcome, err = h.play(working, sh)
		}
		return err
	})
	if r, _, _ := h.index.get(sh.Job); r.ID == "" || r.Over() {
		return nil
	}
	if errors.As(err, new(fault)) {
		outcome.Error = err.Error()
	} else if err != nil {
		return err
	}
	outcome.Kind = eventReturned
	return tell(outcome)
}

// open is index.get, which may not have heard of the job yet.
func (s *Store) open(ctx context.Context, id string) (record, context.Context, error) {
	if _, _, known := s.index.get(id); !known {
		r, err := s.record(ctx, id)
		if errors.Is(err, ErrNotFound) {
			return r, nil, nil
		} else if err != nil {
			return r, nil, err
		}
		s.index.put(r)
	}
	r, open, _ := s.index.get(id)
	return r, open, nil
}
