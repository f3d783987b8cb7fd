package exchange

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxCluesRead is the most monitor files, and the most files of settings, that are read for one policy.
const maxCluesRead = 32

var (
	// partOfRun matches the folded names of the subfolders into which a training sorts its files.
	partOfRun  = regexp.MustCompile(`^((saved|best|final|last|model|eval|train)?(checkpoints?|ckpts?|models?|snapshots?|weights|logs?|monitors?)|best|final|eval|train|onnx)$`)
	monitorEnv = regexp.MustCompile(`"env_id"+ *: *"+([^"]+)"`)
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
	monitors := slices.DeleteFunc(filesOfRun(folder, dir), func(name string) bool { return !strings.HasSuffix(strings.ToLower(name), "monitor.csv") })
	for _, name := range monitors[:min(len(monitors), maxCluesRead)] {
		if match := monitorEnv.FindSubmatch(readHead(folder, name, 512)); match != nil && string(match[1]) != "None" {
			clues = append(clues, clue{registeredSpelling(string(match[1])), "its monitor file"})
		}
	}
	for _, s := range settingsIn(folder, dir) {
		for _, id := range s.envs {
			clues = append(clues, clue{id, s.origin})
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
	return idSuffix.MatchString(dir) && slices.ContainsFunc([]string{"args.yml", "config.yml", "vecnormalize.pkl"}, func(name string) bool {
		_, err := fs.Stat(folder, path.Join(dir, name))
		return err == nil
	})
}
