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
	// namesModel matches a setting that gives a task a robot or a scene in place of its own.
	namesModel = regexp.MustCompile(`(?i)(^|\.)(xml|mjcf|urdf)_?(file|path)$`)
	modelFiles = map[string]bool{".xml": true, ".mjcf": true, ".urdf": true}
	// usersFolder matches the start of a path that says only whose machine it is.
	usersFolder = regexp.MustCompile(`(?i)^(~|/root|([A-Z]:|.*)/(home\w*|users|scratch)/[^/]+)/`)
)

// divideByModel divides each task whose runs were given different models.
func divideByModel(runs []*Run) {
	for _, runs := range byTask(runs) {
		addModels(runs)
	}
}

// addModels adds to a task the file of each run's model, if they differ. A run that names none has the task's own.
func addModels(runs []*Run) {
	settings, files, models := make([]string, len(runs)), make([]string, len(runs)), make([]string, len(runs))
	for i, run := range runs {
		for name, value := range run.Settings {
			if file, isText := value.(string); isText && modelFiles[path.Ext(file)] && name > settings[i] && namesModel.MatchString(name) {
				settings[i], models[i] = name, path.Clean(file)
			}
		}
		if file := models[i]; absolutePath.MatchString(file) { // its folder may differ by machine
			files[i], models[i] = file, file[strings.LastIndexAny(file, `/\`)+1:]
		}
	}
	addHashes(runs, models)
	addFolders(runs, files, models)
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

// addFolders tells apart models of one name and no hash by their absolute paths, as with go1/scene.xml and anymal/scene.xml.
func addFolders(runs []*Run, files, models []string) {
	ofName := map[string][]int{}
	for i, run := range runs {
		if files[i] != "" && run.Settings["meta.model_hash"] == nil {
			ofName[models[i]] = append(ofName[models[i]], i)
		}
	}
	for _, members := range ofName {
		at, seeds := map[string][]int{}, map[int64]bool{}
		for _, i := range members {
			tail := usersFolder.ReplaceAllString(strings.ReplaceAll(files[i], `\`, "/"), "/")
			if at[tail] = append(at[tail], i); runs[i].Seed != nil {
				seeds[*runs[i].Seed] = true
			}
		}
		if len(at) == len(members) && len(seeds) > 1 { // each seed has a copy of its own
			continue
		}
		if joinTails(at); len(at) == 1 {
			continue
		}
		for _, alike := range at {
			for _, i := range alike {
				models[i] = files[slices.Min(alike)] // the mask numbers its folder
			}
		}
	}
}

// joinTails gives the runs of each path to the one longer path that ends in it, if there is just one: a project may lie at any depth.
func joinTails(at map[string][]int) {
	for _, tail := range slices.SortedFunc(maps.Keys(at), func(a, b string) int { return len(b) - len(a) }) {
		var longer []string
		for other := range at {
			if other != tail && strings.HasSuffix(other, tail) {
				longer = append(longer, other)
			}
		}
		if len(longer) == 1 {
			at[longer[0]] = append(at[longer[0]], at[tail]...)
			delete(at, tail)
		}
	}
}
