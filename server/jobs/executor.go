package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// maxDeliveries ends a shard that kills each worker that takes it, as by running it out of memory.
const maxDeliveries = 20

// An executor does the shards of one queue, one at a time.
type executor struct {
	*Store
	host     string
	shards   jetstream.Consumer
	compiled []*compiled // the latest last
}

// Steps counts the steps and frames of this process's shards.
var Steps atomic.Int64

func (x *executor) takeShards(ctx context.Context, queue string) (err error) {
	if x.shards, err = x.consumer(ctx, queue); err != nil {
		return err
	}
	defer x.release(func(*compiled) bool { return true })
	for ctx.Err() == nil {
		if m := x.receive(ctx, x.shards); m != nil {
			if err := x.hold(ctx, m, func() error { return x.take(ctx, m) }); errors.Is(err, ErrVersion) {
				return err
			}
		}
		x.release(x.stale)
	}
	return nil
}

func (x *executor) take(ctx context.Context, m jetstream.Msg) error {
	var sh shard
	about, err := m.Metadata()
	if err == nil {
		err = json.Unmarshal(m.Data(), &sh)
	}
	if err != nil || sh.Numerics != ir.NumericsVersion {
		_, err := x.agree(ctx, 0) // either this worker is out of date, or the shard is
		return err
	}
	job, open, err := x.open(ctx, sh.Job)
	if err != nil || open == nil {
		return err
	}
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(open, cancel)()
	saving, cancel := lasting(working)
	defer cancel()
	tell := func(e event) error {
		e.Shard, e.Host = sh, x.host
		_, err := x.publish(saving, eventsSubject(sh.Job), e)
		return err
	}

	var outcome event
	err = guarded(func() (err error) {
		switch {
		case about.NumDelivered > maxDeliveries:
			return fault{fmt.Errorf("%d workers in turn died or failed on it", maxDeliveries)}
		case sh.Session != nil:
			outcome, err = x.train(working, saving, sh, tell)
			return err
		case job.State == Queued:
			if err := tell(event{Kind: eventProgress}); err != nil {
				return err
			}
		}
		outcome, err = x.evaluate(working, sh)
		return err
	})
	if r, _, _ := x.index.get(sh.Job); r.ID == "" || r.Over() {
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
