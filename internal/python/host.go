// Package python is the envs.Host of Gymnasium's environments. Python processes, which run a script that the binary carries, step
// batches of copies.
package python

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// Options are what the user has said. Nothing in them may come from a file or a client.
type Options struct {
	Python string // by default python3, or python on Windows
	Trust
	// Offered, unless it is nil, are the only IDs that there are. They are also listed.
	Offered []string
	Timeout time.Duration // for one step, reset or import; by default a minute
	Cores   int           // by default all
	// Warn is told what environments print. It may be called from any goroutine.
	Warn func(text string)
}

// Host starts no process until it is asked about an environment.
type Host struct {
	Options
	interrupted func() bool
	groups      atomic.Uint32 // that were opened
	printed     atomic.Bool   // a print has been traced

	mutex   sync.Mutex
	pools   map[string]*pool
	answers map[string]*answer
	relayed map[string]bool
}

// New returns a host that must be closed. Once ctx is done its environments still step, so that work can be saved, but a hang is
// given only a few seconds.
func New(ctx context.Context, options Options) *Host {
	options.Python = cmp.Or(options.Python, map[string]string{"windows": "python"}[runtime.GOOS], "python3")
	options.Timeout, options.Cores = cmp.Or(options.Timeout, time.Minute), cmp.Or(options.Cores, runtime.GOMAXPROCS(0))
	return &Host{
		Options: options, interrupted: func() bool { return ctx.Err() != nil },
		pools: map[string]*pool{}, answers: map[string]*answer{}, relayed: map[string]bool{},
	}
}

// Close returns once every process has ended.
func (h *Host) Close() {
	var closing sync.WaitGroup
	defer closing.Wait()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, pl := range h.pools {
		closing.Go(func() { pl.stop(true) })
	}
}

func (h *Host) pool(id string) *pool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.pools[id] == nil {
		h.pools[id] = &pool{host: h}
	}
	return h.pools[id]
}

// colours matches the escapes with which Gymnasium paints its warnings, terminal or not.
var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// relay shows a line that Python printed, unless it has been shown, or many have.
func (h *Host) relay(line string) {
	const most = 100
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if line = strings.TrimRight(colours.ReplaceAllString(line, ""), " \r\n"); line == "" || h.relayed[line] || len(h.relayed) == most {
		return
	}
	h.relayed[line] = true
	if h.Warn("Python: " + line); len(h.relayed) == most {
		h.Warn(fmt.Sprintf("Python has printed %d different lines, and no more are shown", most))
	}
}

// IDs implements envs.Host.
func (h *Host) IDs() []string { return h.Offered }

func (h *Host) query(d policy.Definition) (query, error) {
	if h.Offered != nil && !slices.Contains(h.Offered, d.ID) {
		return query{}, envs.ErrUnknown
	}
	return h.admit(d)
}

// Check implements envs.Host.
func (h *Host) Check(id string) error {
	_, err := h.ask(opCheck, policy.Definition{ID: id})
	return err
}

// Describe implements envs.Host. It makes two copies, and checks that an episode repeats.
func (h *Host) Describe(d policy.Definition) (envs.Description, error) {
	const (
		batchSeconds = 4e-3 // of a process's steps, beside which a message and the wait for the slowest process are short
		makeSeconds  = 1.0  // that it may spend on making copies, which also stands for their memory
		mostCopies   = 128
	)
	payload, err := h.ask(opDescribe, d)
	if err != nil {
		return envs.Description{}, err
	}
	about, err := decodeDescription(payload)
	if err != nil {
		return envs.Description{}, fmt.Errorf("%s cannot be used: %w", d.ID, err)
	}
	about.Processes = h.Cores
	about.Batch = h.Cores * int(max(1, min(batchSeconds/(about.StepSeconds+1e-9), makeSeconds/(about.MakeSeconds+1e-9), mostCopies)))
	return about.Description, nil
}

// An answer is kept, since each policy of a folder asks the same. A failure is forgotten soon.
type answer struct {
	get    func() ([]byte, error)
	failed atomic.Pointer[time.Time]
}

func (h *Host) ask(op operation, d policy.Definition) ([]byte, error) {
	const mostAnswers, failureLasts = 1000, 10 * time.Second
	q, err := h.query(d)
	if err != nil {
		return nil, err
	}
	key, _ := json.Marshal([]any{op, d.ID, q}) // as in encode
	h.mutex.Lock()
	a := h.answers[string(key)]
	if a == nil || a.failed.Load() != nil && time.Since(*a.failed.Load()) > failureLasts {
		if len(h.answers) == mostAnswers {
			clear(h.answers)
		}
		a = &answer{get: sync.OnceValues(func() ([]byte, error) { return h.askPython(op, d.ID, q) })}
		h.answers[string(key)] = a
	}
	h.mutex.Unlock()
	payload, err := a.get()
	if err != nil {
		a.failed.CompareAndSwap(nil, new(time.Now()))
	}
	return payload, err
}

func (h *Host) askPython(op operation, id string, q query) ([]byte, error) {
	pl := h.pool(id)
	processes, err := pl.take(1)
	if err != nil {
		return nil, fmt.Errorf("%w\nAny other is Gymnasium's, but Python did not start: %w. Name one with --python", envs.ErrUnknown, err)
	}
	defer pl.giveBack(processes)
	processes[0].send(op, 0, q.encode())
	got, err := processes[0].receive(nil, nil)
	if got.kind == replyUnknown {
		return nil, fmt.Errorf("%w\nAny other is Gymnasium's, but %s says: %s\n"+
			"--python names another Python, and --import a module that registers environments", envs.ErrUnknown, h.Python, got.payload)
	}
	doing := "while it was being made and tried"
	if op == opCheck {
		doing = "while it was being imported"
	}
	if err = cmp.Or(err, got.failure()); err != nil {
		return nil, failure(id, doing, err)
	}
	return got.payload, nil
}

func (r reply) failure() error {
	if r.kind == replyDone {
		return nil
	}
	return errors.New(strings.ToValidUTF8(string(r.payload[:min(len(r.payload), 1<<15)]), "?"))
}

// failure words an error, which starts on a line of its own if it is a traceback.
func failure(id, when string, err error) error {
	if strings.HasPrefix(err.Error(), "\n") {
		return fmt.Errorf("%s failed %s:%w", id, when, err)
	}
	return fmt.Errorf("%s failed %s: %w", id, when, err)
}
