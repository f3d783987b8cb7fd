package envs

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/policy"
)

// A Query names an environment that another process is to describe.
type Query struct {
	ID   string         `json:"id"`
	Args map[string]any `json:"args,omitempty"`
}

// Remote is a Host of the environments that a server's workers offer. It describes them, so that a job can be planned and checked
// where there is no Python, but it cannot step them.
type Remote struct {
	List func() ([]string, error)
	Ask  func(Query) (Description, error)

	mutex sync.Mutex
	told  map[string]told // by ID and arguments
}

type told struct {
	Description
	at time.Time
}

// IDs implements Host.
func (r *Remote) IDs() []string {
	ids, _ := r.List() // Check tells of a failure
	return ids
}

// Check implements Host.
func (r *Remote) Check(id string) error {
	ids, err := r.List()
	if err == nil && !slices.Contains(ids, id) {
		return fmt.Errorf("%w. Gymnasium's others need a server or a worker that was started with --env ID, or the command line", ErrUnknown)
	}
	return err
}

// Describe implements Host. It keeps an answer for a while, since each policy of a job asks the same.
func (r *Remote) Describe(d policy.Definition) (Description, error) {
	const mostKept, keptFor = 1000, time.Minute
	if err := r.Check(d.ID); err != nil {
		return Description{}, err
	}
	key := d.ID + Show(d.Args)
	r.mutex.Lock()
	kept := r.told[key]
	r.mutex.Unlock()
	if time.Since(kept.at) < keptFor {
		return kept.Description, nil
	}
	about, err := r.Ask(Query{d.ID, d.Args})
	if err != nil {
		return about, err
	}
	if err := about.Check(); err != nil {
		return about, fmt.Errorf("%s cannot be used: %w", d.ID, err)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.told == nil || len(r.told) == mostKept {
		r.told = map[string]told{}
	}
	r.told[key] = told{about, time.Now()}
	return about, nil
}

// Open implements Host.
func (r *Remote) Open(d policy.Definition, _ Use) (Copies, error) {
	return nil, fmt.Errorf("%s needs Python, so it is played only as a job on the server", d.ID)
}
