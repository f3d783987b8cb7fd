package jobs

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	crewSubject = "rollscope.workers"
	beat        = time.Second
	// silence is how long a worker or a leader may say nothing before it counts as dead.
	silence = 5 * beat
)

// Worker describes a process that takes shards.
type Worker struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Cores    int      `json:"cores"`
	Backends []string `json:"backends"`
}

// crew is the workers that were heard of late.
type crew struct {
	sync.Mutex
	heard map[string]heardOf
}

type heardOf struct {
	Worker
	at time.Time
}

func (c *crew) listen(conn *nats.Conn) error {
	c.heard = map[string]heardOf{}
	_, err := conn.Subscribe(crewSubject, func(m *nats.Msg) {
		if w := new(Worker); json.Unmarshal(m.Data, w) == nil {
			c.hear(*w)
		}
	})
	return err
}

func (c *crew) hear(w Worker) {
	c.Lock()
	defer c.Unlock()
	c.heard[w.ID] = heardOf{w, time.Now()}
}

// Workers lists those that are alive.
func (s *Store) Workers() []Worker {
	s.crew.Lock()
	defer s.crew.Unlock()
	maps.DeleteFunc(s.crew.heard, func(_ string, h heardOf) bool { return time.Since(h.at) > silence })
	workers := []Worker{}
	for _, h := range s.crew.heard {
		workers = append(workers, h.Worker)
	}
	slices.SortFunc(workers, func(a, b Worker) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return workers
}

// slots is how many shards of a lane can be worked on at once, and at least 1.
func (s *Store) slots(lane string) (n int) {
	for _, w := range s.Workers() {
		n += w.slots(lane)
	}
	return max(1, n)
}

func (w Worker) slots(lane string) int {
	switch {
	case lane == trainLane:
		return w.Cores
	case lane == quickLane || lane == autoLane || slices.Contains(w.Backends, lane):
		return 1
	}
	return 0
}
