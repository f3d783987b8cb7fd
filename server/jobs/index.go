package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

// index is this process's copy of the records.
type index struct {
	sync.Mutex
	all map[string]record
	// open has a context for each job that is queued or running, which ends when the job should stop.
	open map[string]openJob
}

type openJob struct {
	context.Context
	stop context.CancelFunc
}

func (x *index) put(r record) {
	x.Lock()
	defer x.Unlock()
	if r.revision <= x.all[r.ID].revision {
		return
	}
	x.all[r.ID] = r
	if r.Over() || r.State == Stopping {
		x.close(r.ID)
	} else if _, ok := x.open[r.ID]; !ok {
		ctx, stop := context.WithCancel(context.Background())
		x.open[r.ID] = openJob{ctx, stop}
	}
}

func (x *index) close(id string) {
	if job, ok := x.open[id]; ok {
		job.stop()
		delete(x.open, id)
	}
}

func (x *index) drop(id string) {
	x.Lock()
	defer x.Unlock()
	x.close(id)
	delete(x.all, id)
}

// get returns a record and, if the job is queued or running, a context that lasts as long.
func (x *index) get(id string) (_ record, open context.Context, known bool) {
	x.Lock()
	defer x.Unlock()
	r, known := x.all[id]
	return r, x.open[id].Context, known
}

func (x *index) count() (all, open int) {
	x.Lock()
	defer x.Unlock()
	return len(x.all), len(x.open)
}

func newestFirst(a, b Job) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) }

// placed adds the place in the queue: jobs of one queue get their first worker in the order of their coming.
func (x *index) placed(r record) Job {
	if r.State != Queued {
		return r.Job
	}
	x.Lock()
	defer x.Unlock()
	r.Place = 1
	for id := range x.open {
		if other := x.all[id]; other.State == Queued && other.Queue == r.Queue && newestFirst(r.Job, other.Job) < 0 {
			r.Place++
		}
	}
	return r.Job
}

func (x *index) records() []record {
	x.Lock()
	defer x.Unlock()
	all := make([]record, 0, len(x.all))
	for _, r := range x.all {
		all = append(all, r)
	}
	return all
}

// Listing is some of the jobs, and the state of the whole.
type Listing struct {
	Jobs    []Job    `json:"jobs"`
	Count   int      `json:"count"`
	Workers []Worker `json:"workers"`
	Used    int64    `json:"used"`
	Limit   int64    `json:"limit"`
}

// List returns up to limit jobs, newest first, from the one after the job named by before.
func (s *Store) List(ctx context.Context, before string, limit int) (l Listing, err error) {
	all := s.index.records()
	slices.SortFunc(all, func(a, b record) int { return newestFirst(a.Job, b.Job) })
	at := slices.IndexFunc(all, func(r record) bool { return r.ID == before }) // -1 for none
	rest := all[at+1:]
	l = Listing{Jobs: []Job{}, Count: len(all), Workers: s.Workers()}
	for _, r := range rest[:min(limit, len(rest))] {
		l.Jobs = append(l.Jobs, s.present(r))
	}
	l.Used, l.Limit, err = s.Space(ctx)
	return l, err
}

// States counts the jobs in each state.
func (s *Store) States() map[State]int {
	counts := map[State]int{Queued: 0, Running: 0, Stopping: 0, Done: 0, Stopped: 0, Failed: 0}
	for _, r := range s.index.records() {
		counts[r.State]++
	}
	return counts
}

// follow keeps the index and the registry up to date until the store is closed. It returns once the index is whole.
func (s *Store) follow(ctx context.Context) error {
	s.index.all, s.index.open = map[string]record{}, map[string]openJob{}
	if err := s.registry.listen(s.conn); err != nil {
		return err
	}
	life, stop := context.WithCancel(context.Background())
	var following sync.WaitGroup
	s.stop = append(s.stop, following.Wait, stop)
	loaded := make(chan struct{})
	whole := sync.OnceFunc(func() { close(loaded) })
	following.Go(func() {
		for ok := true; ok; ok = sleep(life, pause) {
			if err := s.watchRecords(life, whole); err != nil && life.Err() == nil {
				slog.Warn("cannot follow the jobs", "error", err)
			}
		}
	})
	select {
	case <-loaded:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) watchRecords(ctx context.Context, whole func()) error {
	watcher, err := s.records.WatchAll(ctx)
	if err != nil {
		return err
	}
	for entry := range watcher.Updates() { // which ends with ctx
		if entry == nil {
			whole()
		} else if entry.Operation() != jetstream.KeyValuePut {
			s.index.drop(entry.Key())
		} else if r, err := decodeRecord(entry); err == nil {
			s.index.put(r)
		}
	}
	return nil
}
