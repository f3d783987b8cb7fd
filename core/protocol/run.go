package protocol

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

// trainingHandlers are apart from the others, so that a program which makes only lean Conns links no algorithm.
func trainingHandlers() map[string]handler {
	return map[string]handler{
		"presets":        plain(func(*request) (reply, error) { return listSpecs(train.Presets(), train.Preset) }),
		"specs":          plain(specs),
		"plan":           plain(plan),
		"train":          (*Conn).train,
		"learning_curve": plain(learningCurve),
		"archive":        (*Conn).archive,
	}
}

// The peer lists every spec of a file, and every session of a run.
const (
	maxSpecs    = 100
	maxSessions = 2000
)

// An outbox is the store of a run whose folder the peer keeps. It reads the folder as it was offered, and holds what is
// written until the next message takes it along. That suffices because a session reads only while it is opened.
type outbox struct {
	fs.FS
	written map[string][]byte
}

func newOutbox(folder fs.FS) *outbox { return &outbox{folder, map[string][]byte{}} }

func (o *outbox) WriteFile(name string, data []byte) error {
	o.written[name] = slices.Clone(data)
	return nil
}

func (o *outbox) flush(data *attachments) map[string]span {
	files := map[string]span{}
	for name, content := range o.written {
		files[name] = attach(data, content)
	}
	clear(o.written)
	return files
}

type namedSpec struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type specsResult struct {
	Specs []namedSpec `json:"specs"`
}

// specs lists the specs in the file that is the request's data, each as a file of its own.
func specs(r *request) (reply, error) {
	names, err := train.SpecNames(r.Data)
	if err != nil {
		return reply{}, err
	}
	if len(names) == 0 {
		names = []string{""} // ParseSpec says what the file lacks
	}
	if len(names) > maxSpecs {
		return reply{}, fmt.Errorf("it holds %d specs, past the page's limit of %d", len(names), maxSpecs)
	}
	return listSpecs(names, func(name string) (*train.Spec, error) { return train.ParseSpec(r.Data, name) })
}

func listSpecs(names []string, open func(name string) (*train.Spec, error)) (reply, error) {
	var result specsResult
	for _, name := range names {
		spec, err := open(name)
		if err != nil {
			return reply{}, err
		}
		result.Specs = append(result.Specs, namedSpec{name, string(spec.JSON())})
	}
	return reply{body: result}, nil
}

// A planRequest has a file of one spec as its data.
type planRequest struct {
	train.Options
	withTask
	Seed *uint32  `json:"seed"` // by default the one that a run's saved spec records, or 0
	Set  []string `json:"set"`
	// Env and EnvArgs are as the command line's flags. A file that an argument names is looked for in Files.
	Env     string            `json:"env,omitempty"`
	EnvArgs map[string]any    `json:"env_args,omitempty"`
	Files   map[string][]byte `json:"files,omitempty"`
}

type planResult struct {
	Name     string           `json:"name"`
	Seed     uint32           `json:"seed"`
	Notices  []string         `json:"notices"`
	Sessions []plannedSession `json:"sessions"`
	EnvArgs  map[string]any   `json:"env_args,omitempty"` // those of the first environment that are not its defaults
	Files    map[string]span  `json:"files"`              // the folder of the new run
}

type plannedSession struct {
	train.SessionID
	Total int64 `json:"total"`
}

// plan checks a spec, and sets up a run of it.
func plan(r *request) (reply, error) {
	var ask planRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	file, assets, err := ask.cut(r.Data)
	if err != nil {
		return reply{}, err
	}
	spec, err := train.ParseSpec(file, "")
	for i := 0; i < len(ask.Set) && err == nil; i++ {
		err = spec.Set(ask.Set[i])
	}
	if err == nil {
		err = ask.setEnv(spec)
	}
	if err != nil {
		return reply{}, err
	}
	if task := assets.Task; task != nil {
		spec.SetMotions(task.Character, task.Clips)
	}
	ask.Options.Seed = *cmp.Or(ask.Seed, new(spec.Seed()))
	run, err := train.NewRun(spec, ask.Options)
	if err != nil {
		return reply{}, err
	}
	ids := run.Sessions()
	if len(ids) > maxSessions {
		return reply{}, fmt.Errorf("the run has %d sessions, past the page's limit of %d: train it with `rollscope train`", len(ids), maxSessions)
	}
	store := newOutbox(embed.FS{}) // an empty folder
	if err := run.Create(store); err != nil {
		return reply{}, err
	}
	var data attachments
	result := planResult{Name: run.Name(), Seed: ask.Options.Seed, Notices: append([]string{}, run.Notices()...), Files: store.flush(&data)}
	result.EnvArgs = run.Environments()[0].Args
	for _, id := range ids {
		result.Sessions = append(result.Sessions, plannedSession{id, run.Frames(id)})
	}
	return reply{result, data}, nil
}

func (ask planRequest) setEnv(spec *train.Spec) error {
	if err := spec.SetEnv(ask.Env, ask.EnvArgs); err != nil || ask.Files == nil {
		return err
	}
	return spec.LoadFiles(envs.Within(envs.InMemory(ask.Files), "."))
}
