package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// section is an object of a spec being read. Reading notes every fault and goes on, so that the user learns of all at once,
// and it notes the keys that were read, so that the others can be named. A null is the same as an absent key.
type section struct {
	*reading
	path   string
	values Tree
	// prefix, such as "actor_", marks keys that stand in for the plain ones.
	prefix string
}

// maxNotes is how many faults are named, and how many notices.
const maxNotes = 100

type reading struct {
	faults, notices []string
	opened          map[string]Tree
	read            map[string]bool
}

func newRoot(t Tree) section {
	return section{reading: &reading{opened: map[string]Tree{"": t}, read: map[string]bool{}}, values: t}
}

func (r *reading) error() error {
	if len(r.faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(r.faults, "\n"))
}

// unread lists the keys with a value that nothing has asked for.
func (r *reading) unread() (paths []string) {
	for path, values := range r.opened {
		for key, value := range values {
			if value != nil && !r.read[join(path, key)] {
				paths = append(paths, join(path, key))
			}
		}
	}
	slices.Sort(paths)
	return paths
}

func (s section) resolve(key string) string {
	if s.prefix != "" && s.values[s.prefix+key] != nil {
		return s.prefix + key
	}
	return key
}

func (s section) note(list *[]string, key, format string, args ...any) {
	if len(*list) == maxNotes {
		return
	}
	if text := join(s.path, s.resolve(key)) + " " + fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (s section) fail(key, format string, args ...any)   { s.note(&s.faults, key, format, args...) }
func (s section) notice(key, format string, args ...any) { s.note(&s.notices, key, format, args...) }

func (s section) get(key string) any {
	s.read[join(s.path, s.resolve(key))] = true
	return s.values[s.resolve(key)]
}

func (s section) has(key string) bool { return s.get(key) != nil }

// first is the first of some spellings that is there, or else the first.
func (s section) first(keys ...string) string {
	return keys[max(0, slices.IndexFunc(keys, s.has))]
}

// accept passes over keys that have no effect, here as in SLM Lab.
func (s section) accept(keys ...string) {
	for _, key := range keys {
		s.get(key)
	}
}

// refuse names each key that turns on something unsupported.
func (s section) refuse(keys ...string) {
	for _, key := range keys {
		if value := s.get(key); isOn(value) {
			s.fail(key, "is not supported (it is %s)", show(value))
		}
	}
}

func isOn(value any) bool { return value != nil && value != false && value != 0.0 }

func (s section) require(keys ...string) {
	for _, key := range keys {
		if !s.has(key) {
			s.fail(key, "is missing")
		}
	}
}

func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (s section) open(key string, value any) section {
	tree, ok := value.(Tree)
	if !ok && value != nil {
		s.fail(key, "must be an object, not %s", show(value))
	}
	path := join(s.path, s.resolve(key))
	s.opened[path] = tree
	return section{reading: s.reading, path: path, values: tree}
}

func (s section) child(key string) section { return s.open(key, s.get(key)) }

// children reads a list of objects, or one object.
func (s section) children(key string) (all []section) {
	list, ok := s.get(key).([]any)
	if !ok {
		return []section{s.child(key)}
	}
	for i, item := range list {
		all = append(all, s.open(join(key, strconv.Itoa(i)), item))
	}
	return all
}

var unbounded = math.Inf(1)

func (s section) number(key string, otherwise, low, high float64) float64 {
	if !s.has(key) {
		return otherwise
	}
	return s.within(key, s.get(key), low, high)
}

// optional is a number that may be absent.
func (s section) optional(key string, low, high float64) *float64 {
	if !s.has(key) {
		return nil
	}
	return new(s.number(key, 0, low, high))
}

func (s section) within(key string, value any, low, high float64) float64 {
	x, ok := value.(float64)
	if text, quoted := value.(string); quoted {
		parsed, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		x, ok = parsed, err == nil && !math.IsInf(parsed, 0)
	}
	switch {
	case ok && low <= x && x <= high:
		return x
	case low == -unbounded && high == unbounded:
		s.fail(key, "must be a number, not %s", show(value))
	case high == unbounded:
		s.fail(key, "must be a number of at least %s, not %s", show(low), show(value))
	default:
		s.fail(key, "must be a number from %s to %s, not %s", show(low), show(high), show(value))
	}
	return max(low, min(1, high))
}

func (s section) whole(key string, otherwise, low, high int) int {
	if !s.has(key) {
		return otherwise
	}
	return s.wholeWithin(key, s.get(key), low, high)
}

func (s section) wholeWithin(key string, value any, low, high int) int {
	x := s.within(key, value, float64(low), float64(high))
	if x != math.Floor(x) {
		s.fail(key, "must be a whole number, not %v", x)
	}
	return int(x)
}

// wholes reads value, which stands under key, as a list of whole numbers.
func (s section) wholes(key string, value any, low, high int) (numbers []int) {
	list, ok := value.([]any)
	if !ok {
		s.fail(key, "must be a list of numbers, not %s", show(value))
	}
	for _, item := range list {
		numbers = append(numbers, s.wholeWithin(key, item, low, high))
	}
	return numbers
}

func (s section) flag(key string, otherwise bool) bool {
	on, ok := s.get(key).(bool)
	if !ok && s.has(key) {
		s.fail(key, "must be true or false, not %s", show(s.get(key)))
	}
	return on || !ok && otherwise
}

func (s section) text(key, otherwise string) string {
	text, ok := s.get(key).(string)
	if !ok && s.has(key) {
		s.fail(key, "must be a name, not %s", show(s.get(key)))
	}
	if !ok {
		return otherwise
	}
	return strings.TrimSpace(text)
}

// choose returns the meaning of the name under key, in any letter case.
func choose[T any](s section, key, otherwise string, meanings map[string]T) T {
	given, names := s.text(key, otherwise), slices.Sorted(maps.Keys(meanings))
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, given) })
	switch {
	case i >= 0:
		return meanings[names[i]]
	case given == "":
		s.fail(key, "is missing; it can be %s", strings.Join(names, ", "))
	default:
		s.fail(key, "%q is not supported; it can be %s", given, strings.Join(names, ", "))
	}
	var nothing T
	return nothing
}

// oneOf returns the name under key, spelled as it is among names.
func (s section) oneOf(key, otherwise string, names ...string) string {
	meanings := map[string]string{}
	for _, name := range names {
		meanings[name] = name
	}
	return choose(s, key, otherwise, meanings)
}
