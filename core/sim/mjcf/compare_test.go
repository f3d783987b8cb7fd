package mjcf

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fields are a model, or a part of one, as JSON.
type fields = map[string]any

func convert[T any](from any) (to T) {
	must(0, json.Unmarshal(must(json.Marshal(from)), &to))
	return to
}

// fieldsOf lists the pairs by their geoms, as the record does.
func fieldsOf(m *Model) fields {
	sorted := *m
	sorted.Pairs = slices.SortedFunc(slices.Values(m.Pairs), func(a, b Pair) int {
		first, second := ordered(a.Geoms[0], a.Geoms[1]), ordered(b.Geoms[0], b.Geoms[1])
		return slices.Compare(first[:], second[:])
	})
	return convert[fields](sorted)
}

// checkFields compares all that is wanted. Principal axes can be chosen in many ways, so it compares the tensors that they give.
func checkFields(t *testing.T, got, want fields) {
	t.Helper()
	for _, model := range []fields{got, want} {
		for _, body := range model["Bodies"].([]any) {
			b := convert[Body](body)
			body.(fields)["Iquat"] = nil
			body.(fields)["Tensor"] = convert[any](unitTensor(b))
		}
	}
	found := differences("", got, want)
	for _, difference := range found[:min(len(found), 8)] {
		t.Error(difference)
	}
}

// unitTensor returns a body's inertia tensor, scaled to a trace of 1, with 1 added throughout so that small entries are not magnified.
func unitTensor(b Body) mat {
	moments := vec(b.Inertia).scale(1 / max(tiny, b.Inertia[0]+b.Inertia[1]+b.Inertia[2]))
	return inertia{pose: pose{rot: b.Iquat}, moments: moments}.tensor().add(outer(vec{1, 1, 1}, 1))
}

func differences(path string, got, want any) []string {
	var found []string
	switch want := want.(type) {
	case fields:
		have, _ := got.(fields)
		for _, name := range slices.Sorted(maps.Keys(want)) {
			found = append(found, differences(path+"."+name, have[name], want[name])...)
		}
		return found
	case []any:
		have, _ := got.([]any)
		if len(have) != len(want) {
			return []string{fmt.Sprintf("%s has %d entries, want %d", path, len(have), len(want))}
		}
		for i := range want {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), have[i], want[i])...)
		}
		return found
	case float64:
		if have, ok := got.(float64); ok && math.Abs(have-want) <= tolerance(path, want) {
			return nil
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, want %v", path, got, want)}
}

// tolerance is relative, but for what is rounded at 1e-9. It is wider for what depends on principal axes, which MuJoCo finds only to
// about 1e-6 radians.
func tolerance(path string, want float64) float64 {
	for _, name := range []string{"Tensor", "Invweight0", "Bias", "Stiffness", "Damping"} {
		if strings.Contains(path, name) {
			return 2e-6*math.Abs(want) + 1e-12
		}
	}
	if strings.Contains(path, "Mass") || strings.Contains(path, "Inertia") {
		return 1e-9 * want
	}
	return 2e-9 * (1 + math.Abs(want))
}
