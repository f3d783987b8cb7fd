package policy

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

type memory struct{ fstest.MapFS }

func (m memory) WriteFile(name string, data []byte) error {
	m.MapFS[name] = &fstest.MapFile{Data: data}
	return nil
}

// keep runs iterations with the given scores, from first on, as a run that knows of no earlier best.
func keep(t *testing.T, store memory, plan Plan, first int, scores ...float64) *Keeper {
	k := NewKeeper(store, "m", plan, Higher)
	var best *Policy
	for i, score := range scores {
		p := sample()
		if p.Iteration, p.Frames, p.Score = first+i, int64(first+i), score; Higher.Better(p, best) {
			best = p
		}
		if err := k.Keep(p, best); err != nil {
			t.Fatal(err)
		}
	}
	return k
}

// listing gives each file with the iteration that it holds, then the best and the last file.
func listing(store memory, k *Keeper) string {
	var files []string
	for _, name := range slices.Sorted(maps.Keys(store.MapFS)) {
		p, _ := Decode(store.MapFS[name].Data)
		files = append(files, fmt.Sprint(name, "=", p.Iteration))
	}
	best, _ := k.Best()
	return strings.NewReplacer("m/", "", Extension, "").Replace(strings.Join(files, " ") + "; " + best + "; " + k.Last())
}

func TestModesKeepTheirFiles(t *testing.T) {
	for plan, want := range map[Plan]string{
		{All, 1}:          "itr_0=0 itr_1=1 itr_2=2 itr_3=3 itr_4=4; itr_2; itr_4",
		{Last, 1}:         "params=4; params; params",
		{Gap, 3}:          "itr_0=0 itr_3=3; itr_3; itr_3",
		{GapAndLast, 3}:   "itr_0=0 itr_3=3 params=4; itr_3; params",
		{GapOverwrite, 3}: "params=3; params; params",
		{LastBest, 1}:     "params=4 params_best=2; params_best; params",
		{LastAllBest, 1}:  "params=4 params_best_00000000=0 params_best_00000002=2; params_best_00000002; params",
		{None, 1}:         "; ; ",
	} {
		store := memory{fstest.MapFS{}}
		if got := listing(store, keep(t, store, plan, 0, 9.5, 3, 100, 100, 20)); got != want || plan.Check() != nil {
			t.Errorf("%v:\n got %s\nwant %s", plan, got, want)
		}
		if got := listing(store, NewKeeper(store, "m", plan, Higher)); got != want {
			t.Errorf("%v, taken over:\n got %s\nwant %s", plan, got, want)
		}
	}
}

func TestBestComparesNumbers(t *testing.T) {
	nan := math.NaN()
	for want, scores := range map[string][]float64{
		"[0 1 2]": {-200, -150, -90, -300}, "[0 1]": {1, 3, 3, 2}, "[0 2]": {1, nan, 2}, "[1 2]": {nan, 1, 2}, "[]": {nan},
	} {
		store := memory{fstest.MapFS{}}
		keep(t, store, Plan{LastAllBest, 1}, 0, scores...)
		var got []int
		for i := range scores {
			if store.MapFS[fmt.Sprintf("m/params_best_%08d%s", i, Extension)] != nil {
				got = append(got, i)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%v: the bests are %v, want %s", scores, got, want)
		}
	}
}

func TestBestSurvivesAResumeUnlessDamaged(t *testing.T) {
	store, plan := memory{fstest.MapFS{}}, Plan{LastBest, 1}
	keep(t, store, plan, 0, 1, 8)
	if got, want := listing(store, keep(t, store, plan, 2, 5, 8)), "params=3 params_best=1; params_best; params"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	store.MapFS["m/params_best"+Extension].Data[700] ^= 1
	if got, want := listing(store, keep(t, store, plan, 4, 2)), "params=4 params_best=4; params_best; params"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadPlansAreRefused(t *testing.T) {
	for plan, want := range map[Plan]string{{"best", 1}: "unknown snapshot mode", {Gap, 0}: "at least 1", {Last, 5}: "has no gap"} {
		if err := plan.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", plan, err, want)
		}
	}
}
