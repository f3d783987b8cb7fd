package logs

import (
	"cmp"
	"math"
	"regexp"
	"strings"
)

var (
	// address matches the part of a Python object's text that changes from run to run.
	address = regexp.MustCompile(` (object )?at 0x[0-9a-fA-F]+`)
	// incidental matches the settings that say where, when and under what name a run took place.
	incidental = regexp.MustCompile(`(?i)seed|` +
		`(^|\.)(logger|logging|_?wandb|hydra|git|slurm)(\.|_|$)|^(name|group|tags?|notes?|comment|run|trial|session|rank|job|time)$|` +
		`(dir|directory|path|folder|file|filename|uuid|host|hostname|timestamp|datetime|args_data|variant_data|tensorboard_log)$|` +
		`(^|[._-])(id|uid|idx|pid|ip|port|date|device|devices|gpu|gpus|cuda|output|url|sha|commit|verbose|track|capture_video|` +
		`(run|trial|job|log|save|unique)_?(name|num|number|index)|(start|end|launch|current|creation|run)_?time)$`)
	absolutePath = regexp.MustCompile(`^(/|~/|[A-Z]:\\)`)
	nameLike     = regexp.MustCompile(`(?i)(^|\.)(exp|experiment)(_name|_tag|_prefix)?$`)
)

// sieve finds the settings that could change a run's result. It remembers its verdicts, as runs share most of theirs.
type sieve map[[2]string]*string

// configuration returns those settings as text.
func (s sieve) configuration(settings map[string]any) map[string]string {
	kept := map[string]string{}
	for key, value := range settings {
		entry := [2]string{key, Text(value)}
		text, ok := s[entry]
		if !ok {
			text = essence(key, value)
			s[entry] = text
		}
		if text != nil {
			kept[key] = *text
		}
	}
	return kept
}

// essence returns a setting's value without times, ids and seeds, or nil if nothing of it matters.
func essence(key string, value any) *string {
	text, isText := value.(string)
	number, _ := value.(float64)
	switch isUnixTime := number > 1.3e9 && number < 2.2e9 && math.Mod(number, 1000) != 0; {
	case incidental.MatchString(key), isUnixTime, absolutePath.MatchString(text):
		return nil
	case !isText:
		return new(Text(value))
	case nameLike.MatchString(key):
		return new(experimentName(text))
	}
	return new(statedSeed.ReplaceAllString(withoutTimes(address.ReplaceAllString(text, "")), "_"))
}

// setting returns the value of the outermost setting that ends in the first of the names that has a usable one.
func setting[T string | float64](settings map[string]any, names ...string) (found T, ok bool) {
	for _, name := range names {
		best := ""
		for key, value := range settings {
			v, usable := value.(T)
			if len(key) < len(name) || !usable || !strings.EqualFold(key[len(key)-len(name):], name) ||
				len(key) > len(name) && key[len(key)-len(name)-1] != '.' || strings.ContainsAny(Text(value), "<{") {
				continue
			}
			if best == "" || cmp.Or(cmp.Compare(len(key), len(best)), cmp.Compare(key, best)) < 0 {
				best, found, ok = key, v, true
			}
		}
		if ok {
			break
		}
	}
	return found, ok
}

// identifyBySettings returns the algorithm, task and seed that the settings state.
func identifyBySettings(settings map[string]any) (id Identity) {
	id.Task, _ = setting[string](settings, "env_id", "env_name", "gym_id", "env.name", "env.id", "env", "task_name", "task", "environment", "game")
	if domain, ok := setting[string](settings, "domain_name", "domain"); ok {
		id.Task = strings.TrimSuffix(domain+"_"+id.Task, "_")
	}
	id.Algorithm, _ = setting[string](settings, "algorithm", "algo", "alg", "algorithm_name", "algo_name", "agent.name", "algorithm.name")
	if name, ok := setting[string](settings, "exp_name"); ok {
		id.Algorithm, id.Task = cmp.Or(id.Algorithm, experimentName(name)), cmp.Or(id.Task, identify(name).Task)
	}
	if seed, ok := setting[float64](settings, "seed", "random_seed"); ok {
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
