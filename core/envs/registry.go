package envs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
)

// A Maker makes the environments of one ID. Listing it costs nothing.
type Maker struct {
	ID string
	// Keywords holds each argument's default, whose type says what it takes: a float64, an int, a bool, a string, a []float64 (of
	// that length, unless it is empty), a []string or a File. One whose default is nil takes anything.
	Keywords map[string]any
	// AnyKeyword is set if it also takes keywords that are not listed, with any value.
	AnyKeyword bool
	Score      Score // by default Return
	// Headlines are the metrics that a table of results shows before the return.
	Headlines []Headline
	// Example holds the arguments with which it is described, if it cannot be made without.
	Example map[string]any
	// Make should trace nothing. It need not set the environment's Score, nor any of its Definition but the Task.
	Make func(*Input) (*Environment, error)
}

// A Headline is a metric as a table shows it.
type Headline struct {
	Metric, Heading string
	Unit            string // "%" for a share
}

// makers is filled as packages are initialised.
var makers = map[string]Maker{}

// Register adds makers. It is for a package's init function, so a program has the environments of the packages that it links.
func Register(all ...Maker) {
	for _, m := range all {
		m.Score = cmp.Or(m.Score, Return)
		makers[m.ID] = m
	}
}

// IDs lists the environments in alphabetical order, and then those that the host lists.
func IDs() []string {
	if h := CurrentHost(); h != nil {
		return append(builtInIDs(), h.IDs()...)
	}
	return builtInIDs()
}

func builtInIDs() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(env.IDs(), maps.Keys(makers)))))
}

// BuiltIn gives the maker of an ID, if it needs no host.
func BuiltIn(id string) (Maker, bool) {
	if e, err := env.Lookup(id); err == nil { // first, so that a new built-in ID does not take the place of a user's own
		return plainMaker(e), true
	}
	m, ok := makers[id]
	return m, ok
}

// Find gives the maker of an ID, built in or else the host's. The error for an unknown one lists those there are.
func Find(id string) (Maker, error) {
	if m, ok := BuiltIn(id); ok {
		return m, nil
	}
	h, why := CurrentHost(), ErrUnknown
	if today, builtIn := BuiltIn(successors[id]); builtIn { // Gymnasium lists such an ID, but cannot make it
		why = fmt.Errorf("%w. %s is retired: give %s, the same task today", ErrUnknown, id, today.ID)
	} else if h != nil && id != "" {
		if why = h.Check(id); why == nil {
			return hostMaker(h, id), nil
		}
	}
	if !errors.Is(why, ErrUnknown) {
		return Maker{}, why
	}
	advice := strings.TrimPrefix(why.Error(), ErrUnknown.Error())
	return Maker{}, &UnknownError{fmt.Errorf("%w %q; the environments are %s%s", ErrUnknown, id, strings.Join(IDs(), ", "), advice), advice}
}

// UnknownError is the error of Find for an ID that names nothing.
type UnknownError struct {
	err    error
	advice string
}

// Advice is the host's word on why it lacks the ID, as an aside in brackets with a space before it. It may be empty.
func (e *UnknownError) Advice() string {
	if e.advice == "" {
		return ""
	}
	return " (" + strings.ReplaceAll(strings.TrimLeft(e.advice, ". \n"), "\n", "; ") + ")"
}

func (e *UnknownError) Error() string { return e.err.Error() }
func (e *UnknownError) Unwrap() error { return e.err }

// ErrUnknown is in the error for an ID that names nothing. A host may add sentences to it, which go after the list.
var ErrUnknown = errors.New("unknown environment")

// ScoreOf is what ranks the policies of an environment. It is Return for one that is not built in.
func ScoreOf(id string) Score {
	m, _ := BuiltIn(id)
	return cmp.Or(m.Score, Return)
}

// HeadlinesOf gives an environment's, or none if it is not built in.
func HeadlinesOf(id string) []Headline {
	m, _ := BuiltIn(id)
	return m.Headlines
}

// Lookup makes an environment with its default arguments.
func Lookup(id string) (*Environment, error) { return Make(policy.Definition{ID: id}, Options{}) }

// Of makes the environment that a policy carries.
func Of(p *policy.Policy) (*Environment, error) {
	return Make(p.Definition(), Options{Encoder: p.Encoder != nil})
}

// An Opener gives the folder of a file that a user has named, and the file's name within it.
type Opener func(path string) (folder fs.FS, name string)

// Within is the Opener for paths in a file system, from one of its folders.
func Within(root fs.FS, dir string) Opener {
	return func(name string) (fs.FS, string) {
		dir, name := path.Split(path.Join(dir, name))
		folder, err := fs.Sub(root, path.Clean(dir))
		if err != nil { // it lies outside, so there is no such file
			folder = InMemory(nil)
		}
		return folder, name
	}
}

// Options are what Make needs besides a definition.
type Options struct {
	// Open finds the file that an argument names. If it is nil, files are those of the definition.
	Open Opener
	// Shipped gives a policy that comes with Rollscope, for its clips. It may be nil.
	Shipped func(name string) (*policy.Policy, error)
	// Encoder is set for a policy that has one, and so also observes its goal.
	Encoder bool
}

// Make makes an environment. Its Definition holds the files that were read, and only the arguments that differ from their defaults.
func Make(d policy.Definition, options Options) (*Environment, error) {
	if d.Args[FrameOpKey] != nil {
		return makeStacked(d, options)
	}
	m, err := Find(d.ID)
	if err != nil {
		return nil, err
	}
	in, err := newInput(m, d, options)
	if err != nil {
		return nil, err
	}
	e, err := m.Make(in)
	if err != nil {
		return nil, err
	}
	if d.Task != nil && e.Task == nil {
		return nil, fmt.Errorf("%s follows no motion: motions are for a spec or a policy that mimics, such as apg-mimic", d.ID)
	}
	if limit := Arg[int](in, timeLimitKey); in.Given(timeLimitKey) {
		if limit < 1 {
			return nil, &ArgError{timeLimitKey, fmt.Sprintf("must be at least 1, not %d", limit)}
		}
		if limit == e.MaxSteps {
			in.Omit(timeLimitKey)
		}
		e.MaxSteps = limit
	}
	e.ID, e.Args, e.Files, e.Score = d.ID, in.stored(), in.files.read, m.Score
	return e, nil
}

// Remake is Make for d.With(id, args). Only a file that args name is opened anew.
func Remake(d policy.Definition, id string, args map[string]any, options Options) (*Environment, error) {
	d = d.With(id, args)
	if m, _ := Find(d.ID); args[m.FileKey()] == nil {
		options.Open = nil
	}
	return Make(d, options)
}
