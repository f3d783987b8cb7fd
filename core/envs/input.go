package envs

import (
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
)

// File is the type of a keyword that names a file, such as a model. A maker has at most one, whose default is empty.
type File string

// Input is what a maker makes an environment from. Its arguments have been checked against the maker's Keywords.
type Input struct {
	Options
	Task *policy.Task // the motions of the definition, or nil

	defaults, given map[string]any // as the types of the Keywords
	files           *recordingFS
}

// ArgError is the error for an argument that an environment does not take.
type ArgError struct {
	Key     string
	Problem string // goes on from the key
}

func (e *ArgError) Error() string { return e.Key + " " + e.Problem }

func newInput(m Maker, d policy.Definition, options Options) (*Input, error) {
	in := &Input{Options: options, Task: d.Task, defaults: m.keywords(), given: map[string]any{}, files: &recordingFS{source: InMemory(d.Files)}}
	for _, key := range slices.Sorted(maps.Keys(d.Args)) {
		value, err := m.convertArg(key, d.Args[key])
		if err != nil {
			return nil, err
		}
		if path, _ := value.(File); path != "" && options.Open != nil {
			var name string
			in.files.source, name = options.Open(string(path))
			value = File(name)
		}
		in.given[key] = value
	}
	return in, nil
}

// timeLimitKey is a keyword of every environment, as it is of gymnasium.make.
const timeLimitKey = "max_episode_steps"

func (m Maker) keywords() map[string]any {
	all := map[string]any{timeLimitKey: 0}
	maps.Copy(all, m.Keywords)
	return all
}

// Keys lists the keywords that the environment takes.
func (m Maker) Keys() []string { return slices.Sorted(maps.Keys(m.keywords())) }

// convertArg gives an argument the type of its keyword.
func (m Maker) convertArg(key string, value any) (any, error) {
	model, known := m.keywords()[key]
	if !known && !m.AnyKeyword {
		return nil, &ArgError{key, fmt.Sprintf("is not supported: %s takes %s", m.ID, strings.Join(m.Keys(), ", "))}
	}
	converted, ok := convert(value, model)
	if !ok {
		return nil, &ArgError{key, fmt.Sprintf("must be %s, not %s", describeType(model), Show(value))}
	}
	return converted, nil
}

// CheckArg refuses an argument that the environment does not take, and gives any other as it is stored.
func (m Maker) CheckArg(key string, value any) (any, error) {
	converted, err := m.convertArg(key, value)
	return Storable(converted), err
}

// FileKey is the keyword that names a file, or empty.
func (m Maker) FileKey() string {
	for key, model := range m.Keywords {
		if _, ok := model.(File); ok {
			return key
		}
	}
	return ""
}

// Arg is an argument, or its default. T is the type of that default.
func Arg[T any](in *Input, key string) T {
	value, ok := in.given[key]
	if !ok {
		value = in.defaults[key]
	}
	if value == nil {
		return *new(T)
	}
	return value.(T)
}

// Given reports whether an argument was given, even if as its default.
func (in *Input) Given(key string) bool {
	_, ok := in.given[key]
	return ok
}

// Omit leaves arguments out of the stored form, which holds their effect in another way.
func (in *Input) Omit(keys ...string) {
	for _, key := range keys {
		delete(in.given, key)
	}
}

// Files is the folder of the File argument, which is then that file's name in it. What is opened here is stored with the environment.
func (in *Input) Files() fs.FS { return in.files }

// stored gives the arguments that differ from their defaults, as JSON would give them back.
func (in *Input) stored() (args map[string]any) {
	for key, value := range in.given {
		if model, known := in.defaults[key]; known && reflect.DeepEqual(value, model) {
			continue
		}
		if args == nil {
			args = map[string]any{}
		}
		args[key] = Storable(value)
	}
	return args
}
