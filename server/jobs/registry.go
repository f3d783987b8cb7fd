package jobs

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	heartbeatSubject = "rollscope.workers"
	beat             = time.Second
	// silence is how long a worker or a leader may say nothing before it counts as dead.
	silence = 5 * beat
)

// Worker describes a process that takes shards.
type Worker struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Cores    int      `json:"cores"`
	Backends []string `json:"backends"`
	GPU      bool     `json:"gpu,omitempty"`  // it has one that is not the processor
	Envs     []string `json:"envs,omitempty"` // that it offers, besides those that are built in

	host envs.Host // of those
}

// A registry has the workers that were heard of late.
type registry struct {
	sync.Mutex
	heard map[string]heartbeat
}

type heartbeat struct {
	Worker
	at time.Time
}

func (r *registry) listen(conn *nats.Conn) error {
	r.heard = map[string]heartbeat{}
	_, err := conn.Subscribe(heartbeatSubject, func(m *nats.Msg) {
		var w Worker
		if err := json.Unmarshal(m.Data, &w); err == nil {
			r.hear(w)
		}
	})
	return err
}

func (r *registry) hear(w Worker) {
	r.Lock()
	defer r.Unlock()
	r.heard[w.ID] = heartbeat{w, time.Now()}
}

// Workers lists those that are alive.
func (s *Store) Workers() []Worker {
	s.registry.Lock()
	defer s.registry.Unlock()
	maps.DeleteFunc(s.registry.heard, func(_ string, h heartbeat) bool { return time.Since(h.at) > silence })
	workers := []Worker{}
	for _, h := range s.registry.heard {
		workers = append(workers, h.Worker)
	}
	slices.SortFunc(workers, func(a, b Worker) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return workers
}

// slots is how many shards of a queue can be worked on at once, and at least 1.
func (s *Store) slots(queue string) (n int) {
	for _, w := range s.Workers() {
		n += w.slots(queue)
	}
	return max(1, n)
}

func (w Worker) slots(queue string) int {
	switch queue, offered := w.offers(queue); {
	case !offered:
	case queue == trainQueue:
		return w.Cores
	case slices.Contains(w.narrowQueues(), queue):
		if w.GPU {
			return device.Streams
		}
		return 1
	case queue == quickQueue || queue == autoQueue || slices.Contains(w.Backends, queue):
		return 1
	}
	return 0
}

func (w Worker) narrowQueues() []string {
	queues := []string{autoQueue + narrow}
	for _, name := range w.Backends {
		if device.IsGPU(name) {
			queues = append(queues, name+narrow)
		}
	}
	return queues
}
