package exchange

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxCluesRead is the most monitor files, and the most files of settings, that are read for one policy.
	maxCluesRead     = 32
	maxSettingsBytes = 1 << 18
)

var (
	// partOfRun matches the folded names of the subfolders into which a training sorts its files.
	partOfRun    = regexp.MustCompile(`^((saved|best|final|last|model|eval|train)?(checkpoints?|ckpts?|models?|snapshots?|weights|logs?|monitors?)|best|final|eval|train|onnx)$`)
	settingsName = regexp.MustCompile(`(?i)(^|[-_.])(args|arguments|config|cfg|params|hparams|hyperparams|hyperparameters|settings|variant)\.(json|ya?ml)$`)
	monitorEnv   = regexp.MustCompile(`"env_id"+ *: *"+([^"]+)"`)
)

// RunFolder is the folder of the training that saved a policy: the policy's own, or the one above if that is named like
// "checkpoints" or "best_model". Both paths are separated by slashes.
func RunFolder(policy string) string {
	dirs := foldersUp(policy)
	return dirs[len(dirs)-1]
}

// foldersUp lists the folders from a policy's own up to its run's.
func foldersUp(policy string) []string {
	dirs := []string{path.Dir(policy)}
	for dir := dirs[0]; partOfRun.MatchString(folded(path.Base(dir))); {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// cluesInFiles reads the monitor files and the settings that are nearest to a policy, within its run.
func cluesInFiles(folder fs.FS, policy string) []clue {
	if folder == nil {
		return nil
	}
	for _, dir := range foldersUp(policy) {
		if clues := cluesIn(folder, dir); clues != nil {
			return clues
		}
	}
	return nil
}

func cluesIn(folder fs.FS, dir string) (clues []clue) {
	var monitors, settings []string
	for _, name := range filesOfRun(folder, dir) {
		switch base := path.Base(name); {
		case strings.HasSuffix(strings.ToLower(base), "monitor.csv"):
			monitors = append(monitors, name)
		case settingsName.MatchString(base):
			settings = append(settings, name)
		}
	}
	for _, name := range monitors[:min(len(monitors), maxCluesRead)] {
		if match := monitorEnv.FindSubmatch(readHead(folder, name, 512)); match != nil && string(match[1]) != "None" {
			clues = append(clues, clue{registeredSpelling(string(match[1])), "its monitor file"})
		}
	}
	for _, name := range settings[:min(len(settings), maxCluesRead)] {
		var document yaml.Node // JSON is YAML too
		if text, err := readFile(folder, name, maxSettingsBytes); err == nil && yaml.Unmarshal(text, &document) == nil {
			for _, id := range envSettings(&document, "") {
				clues = append(clues, clue{id, "its " + path.Base(name)})
			}
		}
	}
	return clues
}

// filesOfRun lists the files in a folder, and in those of its subfolders that belong to the same training.
func filesOfRun(folder fs.FS, dir string) (names []string) {
	entries, _ := fs.ReadDir(folder, dir) // a folder that cannot be listed shows none
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case isHidden(name):
		case !entry.IsDir():
			names = append(names, name)
		case partOfRun.MatchString(folded(entry.Name())) || isZooSettings(folder, name):
			inner, _ := fs.ReadDir(folder, name)
			for _, file := range inner {
				if !isHidden(file.Name()) {
					names = append(names, path.Join(name, file.Name()))
				}
			}
		}
	}
	return names
}

// isZooSettings recognises the folder, named after the environment, in which RL Zoo keeps a run's settings and statistics.
func isZooSettings(folder fs.FS, dir string) bool {
	return idSuffix.MatchString(dir) && slices.ContainsFunc([]string{"args.yml", "vecnormalize.pkl"}, func(name string) bool {
		_, err := fs.Stat(folder, path.Join(dir, name))
		return err == nil
	})
}

// envSettings finds the values of the settings that name an environment. key is that of the node itself.
func envSettings(node *yaml.Node, key string) (ids []string) {
	if node.Kind == yaml.ScalarNode {
		return envSetting(key, node)
	}
	// Python's ordered dictionaries are dumped as lists of pairs.
	if node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode && len(node.Content) == 2 && node.Content[0].Kind == yaml.ScalarNode {
		for pair := range slices.Chunk(node.Content, 2) {
			inner := folded(pair[0].Value)
			if inner == "value" || inner == "id" || inner == "name" {
				inner = key
			}
			ids = append(ids, envSettings(pair[1], inner)...)
		}
		return ids
	}
	for _, item := range node.Content {
		ids = append(ids, envSettings(item, key)...)
	}
	return ids
}

func envSetting(key string, value *yaml.Node) []string {
	if value.ShortTag() != "!!str" || value.Value == "" {
		return nil
	}
	name := registeredSpelling(value.Value)
	switch key {
	case "envid", "envname", "gymid", "env", "environment":
		return []string{name}
	case "task", "taskname": // which may be "train"
		if idSuffix.MatchString(name) || len(versionsOf(name)) > 0 {
			return []string{name}
		}
	}
	return nil
}

// registeredSpelling corrects the case and the separators of a name that is nothing but a registered family's.
func registeredSpelling(name string) string {
	if clues := namesIn(name, ""); len(clues) == 1 && folded(clues[0].name) == folded(name) {
		return clues[0].name
	}
	return name
}
