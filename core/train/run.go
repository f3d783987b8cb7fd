package train

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
)

const (
	// manifestFile is written last when a folder is set up, so a folder that has it is whole.
	manifestFile = "rollscope_run.json"
	// assetsFile holds the environment's model, or its character and clips, so that a run resumes without their files.
	assetsFile = "rollscope_task.bin"
	runVersion = 2
)

// Options say how to run a spec.
type Options struct {
	// Seed is that of the first session. Session k of trial t has Seed + 100000·t + 1000·k.
	Seed   uint32 `json:"seed"`
	Search bool   `json:"search"`
	// Snapshots default to the mode last_best and a gap of 1.
	Snapshots policy.Plan `json:"snapshots"`
}

type manifest struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Trials  int    `json:"trials"`
	Options
	Specs map[string]seal `json:"specs"` // by the names of their files, since version 2
}

// Run is the sessions of a spec, and the files of their folder, which has SLM Lab v5's layout.
type Run struct {
	manifest manifest
	spec     *Spec
	trials   []*Spec
	plans    []*plan
	notices  []string
	varied   func() []map[string]string // found once, since every session's end asks

	logging  sync.Mutex // sessions share their trial's log
	failures map[SessionID]string
}

// SessionID names a session of a run.
type SessionID struct {
	Trial   int `json:"trial"`
	Session int `json:"session"`
}

// NewRun expands a spec into trials, and checks them all. It writes nothing.
func NewRun(s *Spec, options Options) (*Run, error) {
	options.Snapshots = policy.Plan{Mode: cmp.Or(options.Snapshots.Mode, policy.LastBest), Gap: cmp.Or(options.Snapshots.Gap, 1)}
	if err := options.Snapshots.Check(); err != nil {
		return nil, err
	}
	trials := []spec.Trial{{Tree: spec.Clone(s.tree)}}
	if options.Search {
		var err error
		if trials, err = spec.Search(s.tree, options.Seed); err != nil {
			return nil, err
		}
	}
	r := &Run{manifest: manifest{Name: s.Name(), Trials: len(trials), Options: options}, spec: &Spec{name: s.name, tree: spec.Clone(s.tree)}}
	for _, trial := range trials {
		if i := slices.IndexFunc(trial.Paths, func(path string) bool { return slices.Contains(s.set, path) }); i >= 0 {
			return nil, fmt.Errorf("%s was set, but the search sets it too", trial.Paths[i])
		}
		r.trials = append(r.trials, &Spec{name: s.name, tree: trial.Tree, assets: s.assets, set: s.set})
	}
	return r, r.check()
}

func (r *Run) check() error {
	r.plans, r.notices, r.varied = nil, nil, sync.OnceValue(r.findVaried)
	for t, trial := range r.trials {
		plan, err := trial.plan()
		if err != nil && len(r.trials) > 1 {
			return fmt.Errorf("trial %d: %w", t, err)
		}
		if err != nil {
			return err
		}
		if t > 0 && !slices.Equal(plan.Bodies[0].World.Env.Motions(), r.assets().Motions()) {
			return fmt.Errorf("trial %d: a run keeps one set of motions, so a search cannot vary them", t)
		}
		r.plans, r.notices = append(r.plans, plan), append(r.notices, plan.notices()...)
	}
	slices.Sort(r.notices)
	r.notices = slices.Compact(r.notices)
	return nil
}

// Name starts the names of the run's files.
func (r *Run) Name() string { return r.manifest.Name }

// Notices name the keys that have no effect.
func (r *Run) Notices() []string { return r.notices }

// Sessions lists the sessions, trial by trial.
func (r *Run) Sessions() (ids []SessionID) {
	for t, plan := range r.plans {
		for k := range plan.Sessions {
			ids = append(ids, SessionID{t, k})
		}
	}
	return ids
}

// Frames is the length of a session, with all its bodies together.
func (r *Run) Frames(id SessionID) (frames int64) {
	for _, b := range r.plans[id.Trial].Bodies {
		frames += b.MaxFrame
	}
	return frames
}

// Workload describes the first session, for the choice of a back end.
type Workload struct {
	Lanes      int     // the fewest that its kernels have to work on
	StepCost   int     // of the environment, in operations
	Operations float64 // in all, roughly
}

// Workload is empty for a run that reads back too often to leave the processor.
func (r *Run) Workload() Workload {
	plan := r.plans[0]
	if len(plan.Agents) == 0 {
		return Workload{}
	}
	b, settings := plan.Bodies[0], plan.Agents[0].Settings
	if settings.Algorithm != agent.PPO || settings.Memory.Episodic || b.World.Env.External {
		return Workload{}
	}
	products := 0
	for _, shape := range nn.Chain(append([]int{b.World.Env.Observations}, settings.Actor.Hidden...)...) {
		products += shape.In * shape.Out
	}
	const networks, passes = 2, 3 // of a gradient
	step := b.World.Env.Simulator.StepCost()
	return Workload{min(b.World.NumEnvs, settings.Minibatch), step, float64(b.MaxFrame) * float64(step+2*products*networks*passes*settings.Epochs)}
}

func (r *Run) seed(id SessionID) uint32 {
	return r.manifest.Seed + 100_000*uint32(id.Trial) + 1000*uint32(id.Session)
}

func (r *Run) trialName(t int) string { return fmt.Sprintf("%s_t%d", r.Name(), t) }

func (r *Run) sessionName(id SessionID) string {
	return fmt.Sprintf("%s_s%d", r.trialName(id.Trial), id.Session)
}

// Try compiles the first session, to find the faults that only a back end can, before anything is written.
func (r *Run) Try(backend ir.Backend) error {
	s, err := NewSession(backend, r.trials[0], 0)
	if err != nil {
		return err
	}
	return s.Close()
}

// KeepsState reports whether a session that is stopped can go on from there, and not only from its start.
func (r *Run) KeepsState() bool { return r.manifest.Snapshots.Mode != policy.None }

// Create sets up the run's folder. It refuses one that holds anything but hidden files.
func (r *Run) Create(store policy.Store) error {
	entries, err := fs.ReadDir(store, ".")
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' }); i >= 0 {
		return fmt.Errorf("the folder is not empty (it has %s), and a new run never overwrites: resume that run or choose another folder",
			entries[i].Name())
	}
	return r.write(store)
}

func specFile(name string) string { return name + "_spec.json" }

// savedSpec is a spec as the folder keeps it. An id of −1 stands for all trials or all sessions.
func (r *Run) savedSpec(s *Spec, id SessionID) *Spec {
	tree := spec.Clone(s.tree)
	tree["name"] = r.Name()
	spec.ReplaceRetiredIDs(tree)
	seed := r.seed(SessionID{max(0, id.Trial), max(0, id.Session)})
	for key, value := range map[string]int64{"trial": int64(id.Trial), "session": int64(id.Session), "random_seed": int64(seed)} {
		_, _ = spec.Set(tree, "meta."+key, value) // the meta block of a spec that was checked takes them
	}
	meta, _ := tree["meta"].(spec.Tree)
	delete(meta, "model_hash") // another run's, whose saved spec this was
	if hash := r.assets().FilesHash(); hash != "" {
		_, _ = spec.Set(tree, "meta.model_hash", hash)
	}
	return &Spec{name: r.Name(), tree: tree}
}

func (r *Run) write(store policy.Store) error {
	r.manifest.Version, r.manifest.Specs = runVersion, map[string]seal{}
	save := func(s *Spec, name string, frames int64) error {
		text := spec.JSON(s.tree)
		read, err := ParseSpec(text, "") // the seal is of what resuming will read
		if err != nil {
			return err
		}
		r.manifest.Specs[specFile(name)] = seal{read.digest(), frames}
		return store.WriteFile(specFile(name), text)
	}
	err := save(r.savedSpec(r.spec, SessionID{-1, -1}), r.Name(), 0)
	for t := 0; t < len(r.trials) && err == nil; t++ {
		err = save(r.savedSpec(r.trials[t], SessionID{t, -1}), r.trialName(t), r.Frames(SessionID{Trial: t}))
	}
	if assets := r.assets(); err == nil && !assets.Empty() {
		err = store.WriteFile(assetsFile, assets.Encode())
	}
	if err != nil {
		return err
	}
	text, _ := json.MarshalIndent(r.manifest, "", "  ") // it has only strings and integers
	return store.WriteFile(manifestFile, append(text, '\n'))
}
