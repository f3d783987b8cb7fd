package envs

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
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
	in := &Input{Options: options, Task: d.Task, defaults: m.keywords(), given: map[string]any{}, files: &recordingFS{source: inMemory(d.Files)}}
	for _, key := range slices.Sorted(maps.Keys(d.Args)) {
		model, known := in.defaults[key]
		if !known {
			return nil, &ArgError{key, fmt.Sprintf("is not supported: %s takes %s", m.ID, strings.Join(m.Keys(), ", "))}
		}
		value, ok := convert(d.Args[key], model)
		if !ok {
			text, _ := json.Marshal(storable(d.Args[key]))
			return nil, &ArgError{key, fmt.Sprintf("must be %s, not %s", describeType(model), text)}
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
		if reflect.DeepEqual(value, in.defaults[key]) {
			continue
		}
		if args == nil {
			args = map[string]any{}
		}
		args[key] = storable(value)
	}
	return args
}

// Defaults gives each keyword's default as a value of JSON.
func (m Maker) Defaults() map[string]any {
	defaults := map[string]any{}
	for key, value := range m.Keywords {
		defaults[key] = storable(value)
	}
	return defaults
}

// storable is a value as JSON holds it, with "inf" and "-inf" for the numbers that it lacks.
func storable(value any) any {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Int:
		return float64(v.Int())
	case reflect.String:
		return v.String()
	case reflect.Float64:
		if x := v.Float(); math.IsInf(x, 0) || math.IsNaN(x) {
			return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
		}
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = storable(v.Index(i).Interface())
		}
		return items
	}
	return value
}

// convert gives a value of JSON the type of model.
func convert(value, model any) (converted any, ok bool) {
	switch model := model.(type) {
	case float64:
		return number(value)
	case int:
		x, ok := number(value)
		return int(x), ok && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
	case bool:
		return as[bool](value)
	case string:
		return as[string](value)
	case File:
		path, ok := as[string](value)
		return File(path), ok
	case []float64:
		numbers, ok := list(value, number)
		return numbers, ok && (len(model) == 0 || len(numbers) == len(model))
	case []string:
		return list(value, as[string])
	}
	return value, true
}

func describeType(model any) string {
	switch model := model.(type) {
	case float64:
		return "a number"
	case int:
		return "a whole number"
	case bool:
		return "true or false"
	case []float64:
		if len(model) == 0 {
			return "a list of numbers"
		}
		return fmt.Sprintf("a list of %d numbers", len(model))
	case []string:
		return "a list of names"
	}
	return "a name"
}

func as[T any](value any) (T, bool) {
	converted, ok := value.(T)
	return converted, ok
}

// number also reads one that is quoted, as "inf" must be.
func number(value any) (float64, bool) {
	if text, quoted := value.(string); quoted {
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return x, err == nil && !math.IsNaN(x)
	}
	x, ok := value.(float64)
	return x, ok && !math.IsNaN(x)
}

func list[T any](value any, item func(any) (T, bool)) ([]T, bool) {
	values, ok := value.([]any)
	items := make([]T, len(values))
	for i := 0; ok && i < len(values); i++ {
		items[i], ok = item(values[i])
	}
	return items, ok
}
