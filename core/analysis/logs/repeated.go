package logs

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// mayTell matches the settings that are most often a run's own id or output, but may choose what it runs.
	mayTell = regexp.MustCompile(`(?i)[._](id|idx|file|filename|path)$`)
	// neverTells matches those of them that say only where or when it ran.
	neverTells  = regexp.MustCompile(`(?i)run|job|slurm|array|sweep|mlflow|git|device|gpu|cuda|worker|proc|node|host|user|unique|session`)
	numbersTask = regexp.MustCompile(`(?i)(^|\.)(task|env|game|map|level|scenario)[._](id|idx)$`)
)

// explainRepeatedSeeds gives back its meaning to a setting that was taken for an id or a path, where runs that are otherwise alike go
// through the same seeds once for each of its values.
func explainRepeatedSeeds(runs []*Run) {
	candidates := map[string]bool{}
	for _, run := range runs {
		for key := range run.Settings {
			if _, judged := candidates[key]; !judged {
				candidates[key] = mayTell.MatchString(key) && !neverTells.MatchString(key) && !outputSetting.MatchString(key) && !namesModel.MatchString(key)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(candidates)) {
		if !candidates[key] || !explainsRepeats(runs, key) {
			continue
		}
		for _, run := range runs {
			switch value := run.Settings[key]; {
			case value == nil:
			case numbersTask.MatchString(key):
				run.Task = strings.TrimSpace(run.Task + " " + key + "=" + Text(value))
				run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: "the setting " + key})
			default:
				run.Configuration[key] = Text(value)
			}
		}
	}
}

// explainsRepeats reports whether a setting is all that tells apart two runs of one seed. Unless it numbers tasks, several seeds must
// share a value of it, or it may be each run's own.
func explainsRepeats(runs []*Run, key string) bool {
	type seeded struct {
		task, algorithm string
		seed            int64
	}
	ofSeed, seedOf, shared := map[seeded][]*Run{}, map[string]int64{}, numbersTask.MatchString(key)
	for _, run := range runs {
		if run.Seed == nil || run.Settings[key] == nil {
			continue
		}
		value, at := Text(run.Settings[key]), seeded{run.Task, run.Algorithm, *run.Seed}
		seed, seen := seedOf[value]
		shared = shared || seen && seed != *run.Seed
		seedOf[value], ofSeed[at] = *run.Seed, append(ofSeed[at], run)
	}
	if !shared || len(seedOf) < 2 {
		return false
	}
	for _, runs := range ofSeed {
		valueOf := map[string]string{} // by configuration
		for _, run := range runs {
			alike, value := fmt.Sprint(run.Configuration), Text(run.Settings[key])
			if other, seen := valueOf[alike]; seen && other != value {
				return true
			}
			valueOf[alike] = value
		}
	}
	return false
}
