package logs

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// setting returns the value and the name of the outermost setting that ends in the first of the names that has a usable one.
func setting[T string | float64](settings map[string]any, names ...string) (found T, at string, ok bool) {
	for _, name := range names {
		for key, value := range settings {
			if !endsIn(key, name) {
				continue
			}
			v, usable := value.(T)
			if text, isText := value.(string); isText && !usable { // argparse keeps a number as text unless it is given a type
				if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
					v, usable = any(float64(n)).(T)
				}
			}
			if !usable || strings.ContainsAny(Text(value), "<{") {
				continue
			}
			if !ok || cmp.Or(cmp.Compare(len(key), len(at)), cmp.Compare(key, at)) < 0 {
				found, at, ok = v, key, true
			}
		}
		if ok {
			break
		}
	}
	return found, at, ok
}

// endsIn reports whether a name is the last parts of a setting's.
func endsIn(key, name string) bool {
	rest := len(key) - len(name)
	return rest >= 0 && (rest == 0 || key[rest-1] == '.') && strings.EqualFold(key[rest:], name)
}

var algorithmSettings = []string{
	"algorithm", "algo", "alg", "algorithm_name", "algo_name", "agent.name", "algorithm.name",
	"algo.name", "algorithm.class_name", "agent.class", "trainer_type", "system_name", "config.type", "adv_estimator",
}

// identifyBySettings returns the algorithm, task and seed that the settings state.
func identifyBySettings(settings map[string]any) (id Identity) {
	id.Task = taskBySettings(settings)
	id.Algorithm, _, _ = setting[string](settings, algorithmSettings...)
	if name, ok := settings["name"].(string); ok && settings["learner"] != nil { // PyMARL
		id.Algorithm = cmp.Or(id.Algorithm, name)
	}
	if name, _, ok := setting[string](settings, "exp_name"); ok {
		id.Algorithm, id.Task = cmp.Or(id.Algorithm, experimentName(name)), cmp.Or(id.Task, identify(name).Task)
	}
	if seed, _, ok := setting[float64](settings, "seed", "random_seed"); ok {
		id.Seed = wholeNumber(seed)
	}
	return id
}

func wholeNumber(v float64) *int64 {
	if v != math.Trunc(v) || v < 0 || v > 1<<53 {
		return nil
	}
	return new(int64(v))
}
