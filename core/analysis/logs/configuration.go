package logs

import (
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// address matches the part of a Python object's text that changes from run to run.
	address = regexp.MustCompile(` (object )?at 0x[0-9a-fA-F]+`)
	// incidental matches the settings that say where, when and under what name a run took place.
	incidental = regexp.MustCompile(`(?i)seed|` +
		`(^|\.)(logger|logging|_?wandb|mlflow|hydra|git|slurm)(\.|_|$)|^(name|group|tags?|notes?|comment|run|trial|session|rank|job|time)$|` +
		`(dir|directory|path|folder|file|filename|uuid|host|hostname|timestamp|datetime|command_line|args_data|variant_data|tensorboard_log)$|` +
		`(^|[._-])(id|uid|idx|pid|ip|port|date|device|devices|gpu|gpus|cuda|output|url|sha|commit|verbose|track|capture_video|` +
		`resume|force|overwrite|headless|no_graphics|debug|progress_bar|` +
		`(run|trial|job|log|save|unique)_?(name|num|number|index)|(start|end|launch|current|creation|run)_?time)$`)
	// seedPhase matches the length of the random play that fills a replay buffer.
	seedPhase    = regexp.MustCompile(`(?i)seed_?(steps|frames|episodes)$`)
	absolutePath = regexp.MustCompile(`^(/|~/|[A-Z]:\\)`)
	// A path is incidental too, unless it is of something that the run read. Only a name that ends like a path's has to say so.
	inputSetting  = regexp.MustCompile(`(?i)pretrained|teacher|expert|demo|data|motion|train_files|init_|name_or_path|model_id|model\.path`)
	outputSetting = regexp.MustCompile(`(?i)seed|out|log|save|result|work|root|cache|tmp|temp|video|ckpt|checkpoint|resume|cwd|home|(args|variant)_data|wandb|hydra`)
	// gridIndex matches the number with which a launcher starts the name of each run of a grid.
	gridIndex = regexp.MustCompile(`^\d{2,4}_`)
	nameLike  = regexp.MustCompile(`(?i)(^|\.)(exp|experiment)(_name|_tag|_prefix)?$`)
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
	case isText && inputSetting.MatchString(key) && !outputSetting.MatchString(key):
	case seedPhase.MatchString(key):
		return new(Text(value))
	case incidental.MatchString(key), isUnixTime, absolutePath.MatchString(text) && outputSetting.MatchString(key):
		return nil
	case !isText:
		return new(Text(value))
	case nameLike.MatchString(key):
		return new(experimentName(text))
	}
	return new(statedSeed.ReplaceAllString(withoutTimes(address.ReplaceAllString(text, "")), "_"))
}

// dropOwnNames takes out of a run's configuration the name of its task, and reduces that of its folder to what its seeds share.
func (run *Run) dropOwnNames(folder string) {
	name := path.Base(folder)
	for key := range run.Configuration {
		text, _ := run.Settings[key].(string)
		isOwn := text == name && !namesTask.MatchString(key) || slices.Contains(strings.Split(text, "/")[1:], name)
		switch {
		case text != "" && text == run.Task && nameLike.MatchString(key):
			delete(run.Configuration, key)
		case isOwn && strings.ContainsFunc(name, unicode.IsDigit) && (text != name || nameLike.MatchString(key) || parseSeed(name) == nil):
			run.Configuration[key] = strings.ReplaceAll(text, name, identify(gridIndex.ReplaceAllString(name, "")).Label)
		}
	}
}

// dropOwnSeeds takes the seed out of the names of experiments, as in ppo_3, where the seeds vary and every name ends in its run's.
func dropOwnSeeds(runs []*Run) {
	named, isName := map[string][]*Run{}, map[string]bool{}
	for _, run := range runs {
		for key := range run.Settings {
			if _, judged := isName[key]; !judged {
				isName[key] = nameLike.MatchString(key)
			}
			if isName[key] && run.Seed != nil {
				named[key] = append(named[key], run)
			}
		}
	}
	for key, runs := range named {
		if !slices.ContainsFunc(runs, func(run *Run) bool { return *run.Seed != *runs[0].Seed }) ||
			slices.ContainsFunc(runs, func(run *Run) bool { return run.withoutSeed(Text(run.Settings[key])) == Text(run.Settings[key]) }) {
			continue
		}
		for _, run := range runs {
			run.Algorithm = run.withoutSeed(run.Algorithm)
			if name, kept := run.Configuration[key]; kept {
				run.Configuration[key] = run.withoutSeed(name)
			}
		}
	}
}

func (run *Run) withoutSeed(name string) string {
	if i := strings.LastIndexAny(name, "_-"); i > 0 && name[i+1:] == strconv.FormatInt(*run.Seed, 10) {
		return name[:i]
	}
	return name
}

// dropOwnPaths takes out of the configurations each path, or tracker's group, that changes with the seed: it is one run's own.
func dropOwnPaths(runs []*Run) {
	paths, seeds := map[string]map[string]int{}, map[string]map[int64]bool{}
	for _, run := range runs {
		for key, value := range run.Configuration {
			isPath := strings.ContainsAny(value, `/\`) && (absolutePath.MatchString(value) || incidental.MatchString(key))
			if !isPath && !slices.Contains(trackerGroups, key) {
				continue
			}
			if paths[key] == nil {
				paths[key], seeds[key] = map[string]int{}, map[int64]bool{}
			}
			if paths[key][value]++; run.Seed != nil {
				seeds[key][*run.Seed] = true
			}
		}
	}
	for key, uses := range paths {
		if len(seeds[key]) != 1 && slices.Max(slices.Collect(maps.Values(uses))) == 1 {
			for _, run := range runs {
				delete(run.Configuration, key)
			}
		}
	}
}
