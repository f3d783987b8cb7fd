package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// describeTime is how long a worker has to make an environment and try it.
const describeTime = 3 * time.Minute

// envTag stands for an environment in a subject, where an ID's dots cannot.
func envTag(id string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(id))) }

func describeSubject(id string) string { return "rollscope.describe." + envTag(id) }

// queueFor gives the queue that only the workers that offer an environment take from.
func queueFor(queue, id string) string { return queue + "_" + envTag(id) }

// offers reports whether a worker takes from a queue, as far as environments go, and gives the queue that it is a variant of.
func (w Worker) offers(queue string) (plain string, ok bool) {
	plain, _, needsOne := strings.Cut(queue, "_")
	return plain, !needsOne || slices.ContainsFunc(w.Envs, func(id string) bool { return queueFor(plain, id) == queue })
}

// route sends a job to the workers that offer its environments, if any is not built in.
func (s *Store) route(r *record, ids []string) error {
	ids = union(slices.DeleteFunc(ids, func(id string) bool { _, builtIn := envs.BuiltIn(id); return builtIn }))
	if len(ids) == 0 {
		return nil
	} else if len(ids) > 1 {
		return fmt.Errorf("a job takes one environment that is not built in, and this has %s", strings.Join(ids, ", "))
	}
	if r.Queue == quickQueue {
		r.Queue = autoQueue
	}
	backend := r.Queue
	if r.Env, r.Queue = ids[0], queueFor(r.Queue, ids[0]); !s.staffed(r.Queue) {
		return fmt.Errorf("no worker has both %s and the back end %s", r.Env, backend)
	}
	return nil
}

func (s *Store) staffed(queue string) bool {
	return slices.ContainsFunc(s.Workers(), func(w Worker) bool { return w.slots(queue) > 0 })
}

type envAnswer struct {
	Description envs.Description `json:"description"`
	Error       string           `json:"error,omitempty"`
}

// answerForEnvs describes this worker's environments to the other processes, until ctx ends.
func (s *Store) answerForEnvs(ctx context.Context, w *Worker) error {
	for _, id := range w.Envs {
		subscription, err := s.conn.QueueSubscribe(describeSubject(id), "workers", func(m *nats.Msg) {
			var ask envs.Query
			var answer envAnswer
			err := json.Unmarshal(m.Data, &ask)
			if err == nil {
				answer.Description, err = w.host.Describe(policy.Definition{ID: id, Args: ask.Args})
			}
			if err != nil {
				answer.Error = err.Error()
			}
			_ = m.Respond(encode(answer)) // or the asker gives up
		})
		if err != nil {
			return err
		}
		context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
	}
	return nil
}

// clusterHost is the envs.Host of a server or a worker. It has what any live worker offers, and can step what this process does.
type clusterHost struct {
	envs.Remote
	store *Store
}

// Envs returns the host of the environments that the workers offer.
func (s *Store) Envs() envs.Host { return s.cluster }

func newClusterHost(s *Store) *clusterHost {
	return &clusterHost{envs.Remote{List: s.offered, Ask: s.askWorker}, s}
}

func (s *Store) offered() (ids []string, _ error) {
	if w := s.self.Load(); w != nil { // which is alive, however late its heartbeat
		ids = union(ids, w.Envs...)
	}
	for _, w := range s.Workers() {
		ids = union(ids, w.Envs...)
	}
	return ids, nil
}

func (s *Store) askWorker(q envs.Query) (envs.Description, error) {
	var answer envAnswer
	m, err := s.conn.Request(describeSubject(q.ID), encode(q), describeTime)
	if err == nil {
		err = json.Unmarshal(m.Data, &answer)
	}
	if err != nil {
		return envs.Description{}, fmt.Errorf("no worker described %s: %w", q.ID, err)
	} else if answer.Error != "" {
		return envs.Description{}, errors.New(answer.Error)
	}
	return answer.Description, nil
}

// offersHere reports whether this process steps an environment that is not built in.
func (s *Store) offersHere(id string) bool {
	w := s.self.Load()
	return w != nil && slices.Contains(w.Envs, id)
}

func (h *clusterHost) hostOf(id string) envs.Host {
	if h.store.offersHere(id) {
		return h.store.self.Load().host
	}
	return &h.Remote
}

func (h *clusterHost) Describe(d policy.Definition) (envs.Description, error) {
	return h.hostOf(d.ID).Describe(d)
}

func (h *clusterHost) Open(d policy.Definition, use envs.Use) (envs.Copies, error) {
	return h.hostOf(d.ID).Open(d, use)
}
