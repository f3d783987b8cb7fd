package jobs

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// tick is how often a job's progress is saved and told.
const tick = 500 * time.Millisecond

var (
	errSuperseded = errors.New("another process has taken over")
	errStopped    = errors.New("the job was stopped")
)

func standingSubject(job string) string { return "rollscope.standing." + job }

// A leader sees one job to its end.
type leader struct {
	*Store
	record
	input
	kind interface {
		// run reads the job's events until it is done. It returns errStopped, a fault, or an error after which another try may work.
		run(context.Context) error
		// survey updates the record's figures.
		survey() Standing
		report(context.Context) (Report, error)
	}

	events      *eventReader
	own, epoch  uint64       // the sequence numbers of this leader's first event, and of the latest such event that was read
	returned    map[int]bool // the serials of the epoch's shards that are over
	serial      int
	where       map[string]time.Time
	pace        []mark
	told        time.Time
	standing    atomic.Pointer[func() []byte]
	largeEvents []string // objects
}

type mark struct {
	at   time.Time
	done int64
}

// lead takes a job from wherever it was left.
func (s *Store) lead(ctx context.Context, m jetstream.Msg) error {
	l := &leader{Store: s, where: map[string]time.Time{}}
	var id string
	err := json.Unmarshal(m.Data(), &id)
	if err == nil {
		l.record, err = s.record(ctx, id)
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err == nil && !l.Over() {
		err = l.conclude(ctx, guarded(func() error { return l.run(ctx) }))
	}
	if err != nil {
		return err
	}
	return l.tidy(ctx)
}

func (l *leader) run(ctx context.Context) (err error) {
	if l.Numerics != ir.NumericsVersion {
		if _, err := l.agree(ctx, 0); err != nil {
			return err
		}
		return fault{fmt.Errorf("it began under version %d of the arithmetic, which the server no longer has: submit it again", l.Numerics)}
	}
	if err := l.files.getJSON(ctx, inputObject(l.ID), &l.input); errors.Is(err, jetstream.ErrObjectNotFound) {
		return fault{errors.New("its files are lost")}
	} else if err != nil {
		return err
	}
	if l.Kind == Training {
		err = l.train()
	} else {
		err = l.evaluate()
	}
	if err != nil {
		return fault{err}
	}
	if l.own, err = l.publish(ctx, eventsSubject(l.ID), event{Kind: eventLead}); err != nil {
		return err
	}
	if err := l.withdrawShards(ctx); err != nil {
		return err
	}
	if l.events, err = l.readEvents(ctx, l.ID); err != nil {
		return err
	}
	defer l.events.close()
	asked, err := l.conn.Subscribe(standingSubject(l.ID), func(m *nats.Msg) {
		if standing := l.standing.Load(); standing != nil {
			_ = m.Respond((*standing)()) // they will ask again
		}
	})
	if err != nil {
		return err
	}
	defer asked.Unsubscribe() //nolint:errcheck // it fails only on a closed connection
	l.show()
	l.told = time.Now()
	return l.kind.run(ctx)
}

// leading reports whether the events of earlier leaders are all read, so that it is time to queue shards.
func (l *leader) leading() bool { return l.epoch == l.own }

func (l *leader) issue(ctx context.Context, queue string, s shard) error {
	l.serial++
	s.Job, s.Numerics, s.Backend, s.Epoch, s.Serial = l.ID, l.Numerics, l.Backend, l.own, l.serial
	_, err := l.publish(ctx, queueSubject(queue, l.ID), s)
	return err
}

func (l *leader) withdrawShards(ctx context.Context) error {
	return errors.Join(purge(ctx, l.queues, queueSubject(l.Queue, l.ID)), purge(ctx, l.queues, queueSubject(l.Queue+narrow, l.ID)))
}

// next returns the next event that counts, or one of no kind after a tick. What counts depends only on the order of the events,
// so every leader reaches the same state.
func (l *leader) next(ctx context.Context) (e event, err error) {
	if l.leading() && time.Since(l.told) >= tick {
		if err := l.tell(ctx); err != nil {
			return e, err
		}
	}
	m, about, err := l.events.next(ctx, tick/2)
	if m == nil {
		return e, err
	}
	err = json.Unmarshal(m.Data(), &e)
	if e.Object != "" {
		l.largeEvents = append(l.largeEvents, e.Object)
	}
	switch {
	case err != nil:
		return e, fault{err}
	case e.Kind == eventStop:
		return e, errStopped
	case e.Kind == eventLead && about.Sequence.Stream > l.own:
		return e, errSuperseded
	case e.Kind == eventLead:
		l.epoch, l.returned = about.Sequence.Stream, map[int]bool{}
		return e, nil
	case e.Shard.Epoch != l.epoch || l.returned[e.Shard.Serial]:
		return event{}, nil
	}
	l.returned[e.Shard.Serial] = e.Kind == eventReturned
	if e.Device != "" {
		l.where[fmt.Sprintf("%s: %s (%s)", e.Host, e.Backend, e.Device)] = about.Timestamp
	}
	if l.State == Queued {
		l.State, l.Started = Running, about.Timestamp
	}
	return e, nil
}

// show updates the record, and what those who ask are told.
func (l *leader) show() {
	standing := l.kind.survey()
	l.standing.Store(new(sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, _ = w.Write(encode(standing)) // a buffer takes anything
		_ = w.Close()
		return packed.Bytes()
	})))
	l.Where = slices.Sorted(maps.Keys(l.where))
}

func (l *leader) tell(ctx context.Context) error {
	l.told = time.Now()
	if l.State == Queued {
		return nil
	}
	l.show()
	const window = 10 * time.Second // of the rate
	l.pace = slices.DeleteFunc(l.pace, func(m mark) bool { return l.told.Sub(m.at) > window })
	l.pace = append(l.pace, mark{l.told, l.Done})
	if first := l.pace[0]; l.Done > first.done {
		l.Rate = float64(l.Done-first.done) / l.told.Sub(first.at).Seconds()
	} else {
		l.Rate = float64(l.Done) / max(time.Since(l.Started), tick).Seconds()
	}
	if l.Rate > 0 {
		l.SecondsLeft = float64(l.Total-l.Done) / l.Rate
	}
	return l.save(ctx, &l.record)
}

// conclude ends the job as the outcome of run says, or returns an outcome that is no end.
func (l *leader) conclude(ctx context.Context, outcome error) error {
	switch {
	case outcome == nil:
		l.State = Done
	case errors.Is(outcome, errStopped):
		l.State = Stopped
	case errors.As(outcome, new(fault)):
		l.State, l.Error = Failed, outcome.Error()
	default:
		return outcome
	}
	l.Ended = time.Now()
	if !l.Started.IsZero() && l.Ended.Before(l.Started) { // by another machine's clock
		l.Ended = l.Started
	}
	var report Report
	if l.kind != nil {
		l.show()
		var err error
		if report, err = l.kind.report(ctx); err != nil {
			return err
		}
	}
	if err := l.files.put(ctx, reportObject(l.ID), encode(report)); err != nil {
		return err
	}
	l.Partial, l.SecondsLeft = l.State != Done && l.Done > 0, 0
	if !l.Started.IsZero() {
		l.Rate = float64(l.Done) / max(l.Ended.Sub(l.Started), time.Millisecond).Seconds()
	}
	if err := l.save(ctx, &l.record); err != nil {
		return err
	}
	slog.Info("job ended", "job", l.ID, "state", l.State, "done", l.Done, "error", l.Error)
	return nil
}

// tidy removes what only an open job needs.
func (l *leader) tidy(ctx context.Context) error {
	err := errors.Join(l.withdrawShards(ctx), purge(ctx, l.Store.events, eventsSubject(l.ID)))
	if l.Kind == Training {
		err = errors.Join(err, l.endLeases(ctx, l.ID))
	}
	for _, name := range l.largeEvents {
		err = errors.Join(err, l.files.remove(ctx, name))
	}
	return err
}
