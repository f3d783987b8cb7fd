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
	namesTask = regexp.MustCompile(`(?i)(^|\.)((env|environment|task|game|map|scenario|domain|suite|maze|layout|terrain)([._]?(name|id))?|level_?(name|id)|env_args\.key|env_path)$`)
	// namesModel matches a setting that gives a task a robot or a scene in place of its own.
	namesModel = regexp.MustCompile(`(?i)(^|\.)(xml|mjcf|urdf)_?(file|path)$`)
	modelFiles = map[string]bool{".xml": true, ".mjcf": true, ".urdf": true}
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
					isTaskName[name] = namesTask.MatchString(name) && !strings.HasPrefix(name, "hydra.") && !strings.Contains(name, "wandb")
				}
				if text, isText := value.(string); isText && isTaskName[name] {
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

// divideByModel divides each task whose runs were given different models.
func divideByModel(runs []*Run) {
	for _, runs := range byTask(runs) {
		addModels(runs)
	}
}

func byTask(runs []*Run) map[string][]*Run {
	onTask := map[string][]*Run{}
	for _, run := range runs {
		onTask[run.Task] = append(onTask[run.Task], run)
	}
	return onTask
}

// addModels adds to a task the file of each run's model, if they differ. A run that names none has the task's own.
func addModels(runs []*Run) {
	settings, models := make([]string, len(runs)), make([]string, len(runs))
	for i, run := range runs {
		for name, value := range run.Settings {
			if file, isText := value.(string); isText && modelFiles[path.Ext(file)] && name > settings[i] && namesModel.MatchString(name) {
				settings[i], models[i] = name, path.Clean(file)
			}
		}
		if file := models[i]; absolutePath.MatchString(file) { // its folder differs by machine
			models[i] = file[strings.LastIndexAny(file, `/\`)+1:]
		}
	}
	addHashes(runs, models)
	if !slices.ContainsFunc(models, func(model string) bool { return model != models[0] }) {
		return
	}
	for i, run := range runs {
		if models[i] != "" {
			run.Task = strings.TrimSpace(run.Task + " " + models[i])
			run.Guesses = append(slices.Clip(run.Guesses), Guess{What: GuessedTask, Chosen: "the setting " + settings[i]})
		}
	}
}

// addHashes tells apart models of one name, by the hash of their files in the specs that Rollscope saves.
func addHashes(runs []*Run, models []string) {
	hashes, first, differs := make([]string, len(runs)), map[string]string{}, map[string]bool{}
	for i, run := range runs {
		if hashes[i], _ = run.Settings["meta.model_hash"].(string); hashes[i] != "" && models[i] != "" {
			first[models[i]] = cmp.Or(first[models[i]], hashes[i])
			differs[models[i]] = differs[models[i]] || hashes[i] != first[models[i]]
		}
	}
	for i, hash := range hashes {
		if differs[models[i]] && hash != "" {
			models[i] += "#" + hash
		}
	}
}

func (run *Run) addToTask(settings []string) {
	for _, name := range settings {
		if value, ok := run.Settings[name].(string); ok && !slices.Contains(strings.Split(run.Task, " "), value) {
			run.Task = strings.TrimSpace(run.Task + " " + value)
			run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: "the setting " + name})
		}
	}
}
