// Package slmlab computes SLM Lab's session and trial metrics, for each generation of the lab.
// docs/reference/metrics.md gives the formulas.
package slmlab

import (
	"embed"
	"strconv"
	"strings"
)

// Generation is a range of SLM Lab's versions that share their metrics.
type Generation string

// The generations.
const (
	V2  Generation = "v2"   // 2.0 to 3.0
	V31 Generation = "v3.1" // 3.1 and 3.2.0
	V32 Generation = "v3.2" // 3.2.1
	V4  Generation = "v4"
	V5  Generation = "v5" // from 4.3.0
)

// UsesFitness reports whether the generation has fitness vectors, as opposed to the strength family.
func (g Generation) UsesFitness() bool { return g != V4 && g != V5 }

// SessionMetrics names a session's metrics in the lab's order.
func (g Generation) SessionMetrics() []string {
	if g.UsesFitness() {
		return []string{"strength", "speed", "stability", "fitness"}
	}
	return []string{g.returnName(), "strength", "max_strength", "final_strength", "sample_efficiency", "training_efficiency", "stability"}
}

// TrialMetrics names a trial's metrics in the lab's order.
func (g Generation) TrialMetrics() []string {
	switch g {
	case V4:
		return append(g.SessionMetrics(), "consistency")
	case V5:
		return append(append([]string{"frame"}, g.SessionMetrics()...), "consistency")
	}
	return []string{"strength", "speed", "stability", "consistency", "fitness"}
}

// RankedBy names the metric that orders an experiment's trials.
func (g Generation) RankedBy() string {
	if g.UsesFitness() {
		return "fitness"
	}
	return "strength"
}

func (g Generation) returnName() string {
	if g == V5 {
		return "total_reward_ma"
	}
	return "final_return_ma"
}

// Baseline is what metrics on an environment are measured against.
type Baseline struct {
	Random float64 // the mean return of a random policy
	Solved float64 // v2 and v3: the return at which the environment is solved
	Steps  float64 // v2 and v3: the standard number of steps to solve it
}

//go:embed tables/*.csv
var tables embed.FS

// Listed returns the lab's own baseline for an environment. For one that it does not list, it
// returns what the lab falls back on, and false.
func (g Generation) Listed(env string) (Baseline, bool) {
	if !g.UsesFitness() {
		return lookUp("random_"+string(g), env)
	}
	version := map[Generation]string{V2: "v2.2.0", V31: "v3.1.1", V32: "v3.2.1"}[g]
	if b, ok := lookUp("fitness_standard", version+","+env); ok {
		return b, true
	}
	b, _ := lookUp("fitness_standard", version+",template")
	return b, false
}

// FirstStandard returns the baseline of version 2.0, which the rest of v2 replaced.
func FirstStandard(env string) (Baseline, bool) { return lookUp("fitness_standard", "v2.0.0,"+env) }

func lookUp(table, key string) (Baseline, bool) {
	text, _ := tables.ReadFile("tables/" + table + ".csv")
	_, rest, found := strings.Cut(string(text), "\n"+key+",")
	row, _, _ := strings.Cut(rest, "\n")
	var values [3]float64
	for i, field := range strings.SplitN(row, ",", len(values)) {
		values[i], _ = strconv.ParseFloat(field, 64)
	}
	return Baseline{values[0], values[1], values[2]}, found
}
