package jobs

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/train"
)

// A Kind is what a job does.
type Kind string

// The kinds of job.
const (
	Evaluation Kind = "evaluation"
	Training   Kind = "training"
)

// A State is how far a job, or a session of one, has come.
type State string

// The states.
const (
	Queued   State = "queued"
	Running  State = "running"
	Stopping State = "stopping"
	Done     State = "done"
	Stopped  State = "stopped"
	Failed   State = "failed"
)

// ErrNotFound is matched by the error for an id that names nothing.
var ErrNotFound = errors.New("it was deleted, or never existed")

// Job is what a list shows of a job. docs/reference/protocol.md describes its fields.
type Job struct {
	ID             string    `json:"id"`
	Kind           Kind      `json:"kind"`
	Title          string    `json:"title"`
	State          State     `json:"state"`
	Error          string    `json:"error,omitempty"`
	Stalled        string    `json:"stalled,omitempty"`
	Partial        bool      `json:"partial,omitempty"`
	Place          int       `json:"place,omitempty"`
	Created        time.Time `json:"created"`
	Started        time.Time `json:"started,omitzero"`
	Ended          time.Time `json:"ended,omitzero"`
	Done           int64     `json:"done"`
	Total          int64     `json:"total"`
	Steps          int64     `json:"steps"`
	Rate           float64   `json:"rate"`
	SecondsLeft    float64   `json:"seconds_left,omitempty"`
	Where          []string  `json:"where,omitempty"`
	Policies       int       `json:"policies,omitempty"`
	Sessions       int       `json:"sessions,omitempty"`
	FailedSessions int       `json:"failed_sessions,omitempty"`
	Numerics       int       `json:"numerics"`
}

// Over reports whether the job has ended, in any way.
func (j Job) Over() bool { return !j.Ended.IsZero() }

// A record is a job as it is stored.
type record struct {
	Job
	Queue    string `json:"lane"`
	Env      string `json:"env,omitempty"` // that its workers must offer
	revision uint64
}

// An input is all that it takes to do a job, but for its policies.
type input struct {
	Backend string            `json:"backend"`
	Entries *race.Entries     `json:"entries,omitempty"`
	Folder  map[string][]byte `json:"folder,omitempty"` // of a run that has not begun
	// These spare a leader from making the run's environments, which it may not have. Jobs of version 1 lack them.
	SessionIDs []train.SessionID   `json:"sessions,omitempty"`
	Trials     []map[string]string `json:"trials,omitempty"`
}

// Standing is how far a job has come.
type Standing struct {
	Board    *race.Board `json:"board,omitempty"`
	Sessions []Session   `json:"sessions,omitempty"`
}

// Session is one body of a training session.
type Session struct {
	train.Outcome
	State    State             `json:"state,omitempty"`
	Settings map[string]string `json:"settings,omitempty"` // in which the trials differ
	Error    string            `json:"error,omitempty"`    // why it failed
}

// Report is the outcome of a job.
type Report struct {
	Standing
	Results []*rollout.Result `json:"results,omitempty"` // by index, and null where there is none
	Totals  race.Totals       `json:"totals,omitzero"`
}

// The objects of a job.
func inputObject(job string) string             { return job + "/order" }
func reportObject(job string) string            { return job + "/report" }
func policyObject(job string, index int) string { return fmt.Sprint(job, "/policy/", index) }
func tallyObject(job string, index int) string  { return fmt.Sprint(job, "/tally/", index) }
func shardObjects(job string) string            { return job + "/shard/" }

// An id is part of a subject, so it has no dot or wildcard.
var validID = regexp.MustCompile(`^[a-z0-9]{8,64}$`)

// NewID returns an id that cannot be guessed.
func NewID() string { return strings.ToLower(rand.Text()) }

func missing(what, id string) error {
	return fmt.Errorf("there is no %s %.70q: %w", what, id, ErrNotFound)
}

func (s *Store) record(ctx context.Context, id string) (record, error) {
	if !validID.MatchString(id) {
		return record{}, missing("job", id)
	}
	entry, err := retry(ctx, func(ctx context.Context) (jetstream.KeyValueEntry, error) { return s.records.Get(ctx, id) })
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return record{}, missing("job", id)
	} else if err != nil {
		return record{}, err
	}
	return decodeRecord(entry)
}

func decodeRecord(entry jetstream.KeyValueEntry) (record, error) {
	r := record{revision: entry.Revision()}
	err := json.Unmarshal(entry.Value(), &r)
	return r, err
}

// save fails if another process has changed the record since it was read.
func (s *Store) save(ctx context.Context, r *record) error {
	revision, err := retry(ctx, func(ctx context.Context) (uint64, error) {
		if r.revision == 0 {
			return s.records.Create(ctx, r.ID, encode(r))
		}
		return s.records.Update(ctx, r.ID, encode(r), r.revision)
	})
	if err == nil {
		r.revision = revision
		s.index.put(*r)
	}
	return err
}
