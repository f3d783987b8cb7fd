package logs

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	taskSettings = []string{
		"env_id", "env_name", "gym_id", "env.name", "env.id", "env", "task_name", "task.name", "task", "environment", "game",
		"env_args.key", "map_name", "scenario_name", "scenario.name", "scenario", "level_name", "environment_name",
	}
	// suites are what those settings hold where they name a wrapper or a family of tasks.
	suites = set(`rlgpu isaacgym isaaclab gym gymma gymnasium envpool atari dmc dmcontrol mujoco mamujoco sc2 sc2v2 sc2wrapped starcraft2 smac smacv2 smax
		mpe vmas pettingzoo gfootball football robotwarehouse levelbasedforaging train`)
	// namesTask matches any setting that names an environment, a map or a scenario.
	namesTask = regexp.MustCompile(`(?i)(^|\.)(((gym|gymnasium|atari|ale|dmc|mujoco|procgen|smac|d4rl|train|eval|test)_?)?` +
		`(env|environment|task|game|map|scenario|domain|suite|maze|layout|terrain|robot)([._]?(name|id))?s?|level_?(name|id)|env_args\.key|env_path)$`)
	// mayNameTask matches the settings whose value decides: a level may be a logger's, and a data set a language model's.
	mayNameTask = regexp.MustCompile(`(?i)^(level|dataset([._]?(name|id))?)$`)
	logLevels   = set("debug info warn warning error critical")
	// isaacLibraries are the folders of Isaac Lab's logs/LIBRARY/TASK/TIME.
	isaacLibraries = set("rsl_rl rl_games skrl sb3")
)

// taskBySettings returns the task that settings state. A suite is the task only where nothing is more exact.
func taskBySettings(settings map[string]any) (task string) {
	suite := ""
	for _, name := range taskSettings {
		value, _, _ := setting[string](settings, name)
		if suites[fold(value)] {
			suite = cmp.Or(suite, value)
		} else if task = value; task != "" {
			break
		}
	}
	if domain, _, ok := setting[string](settings, "domain_name", "domain"); ok {
		return strings.TrimSuffix(domain+"_"+task, "_")
	}
	return cmp.Or(task, suite)
}

// taskByLayout returns the task that a library's own folders name, and what says so if that is only a guess.
func taskByLayout(run *Run, folder string) (task, doubtful string) {
	name, parent := path.Base(folder), path.Base(folderOf(folder))
	_, isIsaac := run.Settings["decimation"]
	library := run.Sheets[0].library
	switch {
	case run.Settings["behaviors."+name+".trainer_type"] != nil: // ML-Agents
		return name, ""
	case parent == "." || parent == "/" || !times.MatchString(name):
		return "", ""
	case isaacLibraries[path.Base(folderOf(folderOf(folder)))] && (isIsaac || library != nil && !algorithms[strings.ToLower(parent)]):
		return parent, ""
	case (isIsaac || library != nil && library.taskAbove) && !fillers[strings.ToLower(parent)] && !isaacLibraries[parent]:
		return parent, "the folder above each run"
	}
	return "", ""
}

// divideTasks adds to a task the value of each setting that names an environment and differs among the task's runs.
func divideTasks(runs []*Run) {
	isTaskName := map[string]bool{}
	for _, runs := range byTask(runs) {
		values := map[string]map[string]bool{}
		for _, run := range runs {
			for name, value := range run.Settings {
				if _, judged := isTaskName[name]; !judged {
					isTaskName[name] = (namesTask.MatchString(name) || mayNameTask.MatchString(name)) && !strings.HasPrefix(name, "hydra.") && !strings.Contains(name, "wandb")
				}
				if !isTaskName[name] {
					continue
				}
				if text := taskIn(name, value); text != "" {
					if values[name] == nil {
						values[name] = map[string]bool{}
					}
					values[name][text] = true
				}
			}
		}
		// A value of its own in every run is an id, unless there are few.
		maps.DeleteFunc(values, func(name string, seen map[string]bool) bool {
			return len(seen) < 2 || strings.HasSuffix(name, "task_id") && len(seen) == len(runs)
		})
		for _, run := range runs {
			run.addToTask(slices.Sorted(maps.Keys(values)))
		}
	}
}

// taskIn returns the task in a setting that could name one, or "". A list of names is one task.
func taskIn(name string, value any) string {
	if list, isList := value.([]any); isList {
		var names []string
		for _, item := range list {
			if text, isText := item.(string); isText {
				names = append(names, text)
			}
		}
		value = strings.Join(names, "+")
	}
	text, _ := value.(string)
	if strings.HasPrefix(fold(name), "dataset") && !isOfflineTask(text) || logLevels[fold(text)] {
		return ""
	}
	return text
}

// isOfflineTask reports whether a data set is named for its environment, as in hopper-medium-v2.
func isOfflineTask(name string) bool {
	return knownTaskIn(name) != "" || identify(name).Task == name
}

func byTask(runs []*Run) map[string][]*Run {
	onTask := map[string][]*Run{}
	for _, run := range runs {
		onTask[run.Task] = append(onTask[run.Task], run)
	}
	return onTask
}

func (run *Run) addToTask(settings []string) {
	for _, name := range settings {
		if value := taskIn(name, run.Settings[name]); value != "" && !slices.Contains(strings.Split(run.Task, " "), value) {
			run.Task = strings.TrimSpace(run.Task + " " + value)
			run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: "the setting " + name})
		}
	}
}
