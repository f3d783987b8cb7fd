package jobs

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/internal/device"
)

// ThisMachine describes the worker that this process would be.
func ThisMachine() *Worker {
	w := &Worker{ID: NewID(), Cores: runtime.GOMAXPROCS(0), GPU: device.HasGPU()}
	w.Name, _ = os.Hostname() // it is only shown
	for _, d := range device.List() {
		if d.Usable && !slices.Contains(w.Backends, d.Backend) {
			w.Backends = append(w.Backends, d.Backend)
		}
	}
	return w
}

// Offer has the worker also take the jobs of the environments that a host lists.
func (w *Worker) Offer(host envs.Host) { w.Envs, w.host = host.IDs(), host }

// queues lists those that the worker takes from.
func (w Worker) queues() []string {
	queues := append([]string{quickQueue, autoQueue, trainQueue}, w.Backends...)
	for _, queue := range queues[1:] {
		for _, id := range w.Envs {
			queues = append(queues, queueFor(queue, id))
		}
	}
	return append(queues, w.narrowQueues()...)
}

// Register counts w, which may be nil, among the workers at once, before it is first heard of.
func (s *Store) Register(w *Worker) {
	if w != nil {
		s.self.Store(w)
		s.registry.hear(*w)
	}
}

// Work leads jobs and, unless w is nil, takes their shards as that worker. When ctx ends, it hands its work back and returns nil.
func (s *Store) Work(ctx context.Context, w *Worker) error {
	group, live := errgroup.WithContext(ctx)
	if s.Register(w); w != nil {
		if err := s.answerForEnvs(live, w); err != nil {
			return err
		}
	}
	group.Go(func() error { return s.takeJobs(live) })
	group.Go(func() error { s.sweepOften(live); return nil })
	if w != nil {
		group.Go(func() error {
			for ok := true; ok; ok = sleep(live, beat) {
				s.Register(w)
				_ = s.conn.Publish(heartbeatSubject, encode(w)) // another follows
			}
			return nil
		})
		for _, queue := range w.queues() {
			for range w.slots(queue) {
				group.Go(func() error { return (&executor{Store: s, host: w.Name}).takeShards(live, queue) })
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
	consumer, err := s.consumer(ctx, jobQueue)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		if m := s.receive(ctx, consumer); m != nil {
			leaders.Go(func() {
				if err := s.hold(ctx, m, func() error { return s.lead(ctx, m) }); errors.Is(err, ErrVersion) {
					cancel(err)
				}
			})
		}
	}
	return context.Cause(ctx)
}
