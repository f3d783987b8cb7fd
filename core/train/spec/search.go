package spec

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const (
	maxTrials       = 10_000
	maxSearchWeight = 128 << 20 // of all trials together
)

var errSearchTooHeavy = fmt.Errorf("the search's trials together are past the limit of %d MiB: use fewer, or a smaller spec", maxSearchWeight>>20)

// dimension is one leaf of a search, written "<key>__<kind>": [arguments].
type dimension struct {
	path, kind string
	arguments  []any
}

// Trial is one spec of a search, with the paths that the search set in it.
type Trial struct {
	Tree  Tree
	Paths []string
}

// Search expands t's search block. It runs the whole grid meta.max_trial times, and draws the other kinds for each trial.
func Search(t Tree, seed uint32) ([]Trial, error) {
	dimensions, err := findDimensions(t["search"], "")
	if err != nil {
		return nil, err
	}
	if len(dimensions) == 0 {
		return nil, errors.New("the spec has no search block, or an empty one")
	}
	root := newRoot(t)
	count := root.child("meta").whole("max_trial", 1, 1, maxTrials)
	for _, d := range dimensions {
		if d.kind == "grid_search" {
			count = min(count*len(d.arguments), maxTrials+1)
		}
	}
	if count > maxTrials {
		root.fail("search", "has more than the limit of %d trials", maxTrials)
	}
	if err := root.error(); err != nil {
		return nil, err
	}

	room := maxSearchWeight - count*weight(t)
	if room < 0 {
		return nil, errSearchTooHeavy
	}
	trials := make([]Trial, count)
	for i := range trials {
		trial, place, random := &trials[i], i, rand.New(rand.NewPCG(uint64(seed), 1<<63|uint64(i)))
		trial.Tree = Clone(t)
		for _, d := range slices.Backward(dimensions) { // the last key changes fastest
			var value any
			if d.kind == "grid_search" {
				value, place = d.arguments[place%len(d.arguments)], place/len(d.arguments)
			} else if value, err = d.draw(random); err != nil {
				return nil, fmt.Errorf("search.%s__%s %w", d.path, d.kind, err)
			}
			paths, err := Set(trial.Tree, d.path, value)
			if err != nil {
				return nil, fmt.Errorf("search: %w", err)
			}
			if room -= len(paths) * (len(d.path) + weight(value)); room < 0 {
				return nil, errSearchTooHeavy
			}
			trial.Paths = append(trial.Paths, paths...)
		}
	}
	return trials, nil
}

func findDimensions(node any, at string) (found []dimension, _ error) {
	children := Tree{}
	switch node := node.(type) {
	case nil:
	case Tree:
		children = node
	case []any:
		for i, item := range node {
			children[strconv.Itoa(i)] = item
		}
	default:
		return nil, fmt.Errorf("%s must end in a kind of search, as in gamma__choice", join("search", at))
	}
	for _, key := range slices.Sorted(maps.Keys(children)) {
		if name, kind, ok := strings.Cut(key, "__"); ok {
			arguments, _ := children[key].([]any)
			if len(arguments) == 0 {
				return nil, fmt.Errorf("search.%s needs a list of values", join(at, key))
			}
			found = append(found, dimension{join(at, name), kind, arguments})
			continue
		}
		inner, err := findDimensions(children[key], join(at, key))
		if err != nil {
			return nil, err
		}
		found = append(found, inner...)
	}
	return found, nil
}

func (d dimension) draw(random *rand.Rand) (any, error) {
	if d.kind == "choice" {
		return d.arguments[random.IntN(len(d.arguments))], nil
	}
	kind, quantised := strings.CutPrefix(d.kind, "q")
	if !slices.Contains([]string{"uniform", "loguniform", "randint", "lograndint", "normal", "randn"}, kind) {
		return nil, errors.New("is no kind of search; the kinds are grid_search, choice, normal, and " +
			"uniform, loguniform, randint, lograndint and randn, each also with a q before it")
	}
	var numbers []float64
	for _, argument := range d.arguments {
		if x, ok := argument.(float64); ok {
			numbers = append(numbers, x)
		}
	}
	if n := len(numbers); n != len(d.arguments) || !quantised && n != 2 || quantised && (n != 3 || numbers[2] <= 0) {
		return nil, errors.New("needs two numbers, and a positive step after them if its name starts with q")
	}
	low, high, whole := numbers[0], numbers[1], strings.HasSuffix(kind, "randint")
	var x float64
	switch {
	case kind == "normal" || kind == "randn":
		x = low + float64(high*nn.Gaussian(random))
	case high <= low:
		return nil, errors.New("needs its lower bound first")
	case !strings.HasPrefix(kind, "log"):
		x = nn.Uniform(random, low, high)
	case low <= 0:
		return nil, errors.New("needs positive bounds")
	default:
		x = min(max(low*fold.Value(graph.Const(high/low).Log().Times(random.Float64()).Exp()), low), math.Nextafter(high, low))
	}
	if whole {
		x = math.Floor(x)
	}
	if quantised {
		step := numbers[2]
		steps := math.Round(x / step)
		if kind != "randn" && kind != "normal" {
			least, most := math.Ceil(low/step-1e-9), math.Floor(high/step+1e-9)
			if steps = min(max(steps, least), most); least > most {
				return nil, errors.New("has no multiple of its step between its bounds")
			}
		}
		x, _ = strconv.ParseFloat(strconv.FormatFloat(steps*step, 'g', 12, 64), 64) // 0.3, not 0.30000000000000004
	}
	return x, nil
}
