package spec

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func search(text string, seed uint32) ([]Trial, error) { return Search(ParseValue(text).(Tree), seed) }

func TestGridRunsEveryCombinationMaxTrialTimes(t *testing.T) {
	trials, err := search(`{agent: [{net: {}}], meta: {max_trial: 2},
		search: {agent: [{gamma__grid_search: [0.5, 0.9], "net.hid_layers__grid_search": [[1], [2, 3]]}]}}`, 0)
	var got []string
	for _, trial := range trials {
		got = append(got, show(trial.Tree["agent"]))
	}
	grid := []string{
		`[{"gamma":0.5,"net":{"hid_layers":[1]}}]`, `[{"gamma":0.5,"net":{"hid_layers":[2,3]}}]`,
		`[{"gamma":0.9,"net":{"hid_layers":[1]}}]`, `[{"gamma":0.9,"net":{"hid_layers":[2,3]}}]`,
	}
	if err != nil || !slices.Equal(got, slices.Repeat(grid, 2)) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRandomKindsHaveTheirDistributions(t *testing.T) {
	for kind, want := range map[string]struct{ mean, low, high, step float64 }{
		"choice: [1, 2, 6]":         {3, 1, 6, 1},
		"uniform: [2, 4]":           {3, 2, 4, 0},
		"quniform: [0.1, 0.5, 0.1]": {0.3, 0.1, 0.5, 0.1},
		"loguniform: [0.01, 1]":     {0.99 / math.Log(100), 0.01, 1, 0},
		"qloguniform: [10, 100, 5]": {90 / math.Log(10), 10, 100, 5},
		"randint: [2, 5]":           {3, 2, 4, 1},
		"qrandint: [10, 51, 10]":    {30.5, 10, 50, 10},
		"lograndint: [1, 4]":        {(math.Log(2) + 2*math.Log(1.5) + 3*math.Log(4.0/3)) / math.Log(4), 1, 3, 1},
		"normal: [5, 0.1]":          {5, 4.4, 5.6, 0},
		"qrandn: [5, 1, 0.5]":       {5, -1, 11, 0.5},
	} {
		text := fmt.Sprintf("{meta: {max_trial: 3000}, search: {x__%s}}", kind)
		trials, err := search(text, 1)
		if err != nil {
			t.Fatal(err)
		}
		var xs []float64
		for _, trial := range trials {
			x := trial.Tree["x"].(float64)
			if xs = append(xs, x); x < want.low || x > want.high || want.step > 0 && math.Abs(math.Remainder(x, want.step)) > 1e-12 {
				t.Fatalf("%s drew %v", kind, x)
			}
		}
		if mean, std := stat.MeanStdDev(xs, nil); math.Abs(mean-want.mean) > 4*std/math.Sqrt(3000) {
			t.Errorf("%s has the mean %v, want %v", kind, mean, want.mean)
		}
		again, _ := search(text, 1)
		if other, _ := search(text, 2); !reflect.DeepEqual(again, trials) || reflect.DeepEqual(other, trials) {
			t.Errorf("%s does not follow its seed", kind)
		}
	}
}

func TestBadSearchesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{}":                                                          "no search block",
		"{search: {a: {b: 3}}}":                                       "search.a.b must end in a kind",
		"{search: {a__choice: []}}":                                   "needs a list",
		"{search: {a__qrandint: [1, 3, 5]}}":                          "no multiple of its step",
		"{search: {a__beta: [1, 2]}}":                                 "is no kind of search",
		"{search: {a__uniform: [1]}}":                                 "two numbers",
		"{search: {a__uniform: [2, 1]}}":                              "lower bound first",
		"{search: {a__loguniform: [0, 1]}}":                           "positive bounds",
		"{a: 1, search: {a: {b__choice: [1]}}}":                       `a has no part "b"`,
		"{meta: {max_trial: 9000}, search: {a__grid_search: [1, 2]}}": "limit of 10000 trials",
	} {
		if _, err := search(text, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
