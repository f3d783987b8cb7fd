package exchange

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rollscope/rollscope/core/envs"
)

const maxSettingsBytes = 1 << 18

var (
	settingsName = regexp.MustCompile(`(?i)(^|[-_.])(args|arguments|config|cfg|params|hparams|hyperparams|hyperparameters|settings|variant)\.(json|ya?ml)$`)
	// normalisesObservations matches RL Zoo's values of "normalize" that do: true, or VecNormalize's arguments as Python.
	normalisesObservations = regexp.MustCompile(`(?i)^true$|norm_obs\W+true`)
	// drawingKeywords are those of gymnasium.make that change no step.
	drawingKeywords = []string{"render_mode", "width", "height", "camera_id", "camera_name", "default_camera_config", "disable_env_checker"}
)

// settings are what a training's file of settings, such as RL Zoo's args.yml, says of its environment.
type settings struct {
	origin     string // the file, as a notice names it
	envs       []string
	kwargs     map[string]any
	wrapped    bool
	normalised bool
	damage     error // that hides its env_kwargs
}

// settingsOf reads the files of settings that are nearest to a policy, within its run.
func settingsOf(source Source) []settings {
	if source.Folder == nil {
		return nil
	}
	for _, dir := range foldersUp(source.Name) {
		if all := settingsIn(source.Folder, dir); all != nil {
			return all
		}
	}
	return nil
}

func settingsIn(folder fs.FS, dir string) (all []settings) {
	names := slices.DeleteFunc(filesOfRun(folder, dir), func(name string) bool { return !settingsName.MatchString(path.Base(name)) })
	for _, name := range names[:min(len(names), maxCluesRead)] {
		var document yaml.Node // JSON is YAML too
		text, err := readFile(folder, name, maxSettingsBytes)
		if err != nil {
			continue
		}
		s := settings{origin: "its " + path.Base(name)}
		if err := yaml.Unmarshal(text, &document); err != nil && bytes.Contains(text, []byte("env_kwargs")) {
			s.damage = err
		}
		s.read(&document, "")
		s.normalised = s.normalised && isZooSettings(folder, path.Dir(name)) // elsewhere the word may mean anything
		all = append(all, s)
	}
	return all
}

// read takes in a node that stands under a key.
func (s *settings) read(node *yaml.Node, key string) {
	// Python's ordered dictionaries are dumped as lists of pairs.
	paired := node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode && len(node.Content) == 2 && node.Content[0].Kind == yaml.ScalarNode
	switch {
	case key == "envwrapper" || key == "vecenvwrapper":
		s.wrapped = s.wrapped || node.ShortTag() != "!!null"
	case key == "envkwargs" && node.Kind == yaml.MappingNode:
		s.readKwargs(node)
	case node.Kind == yaml.ScalarNode:
		s.envs = append(s.envs, envSetting(key, node)...)
		s.normalised = s.normalised || (key == "normalize" || key == "normobs") && normalisesObservations.MatchString(node.Value)
	case paired:
		for pair := range slices.Chunk(node.Content, 2) {
			inner := folded(pair[0].Value)
			if inner == "value" || inner == "id" || inner == "name" {
				inner = key
			}
			s.read(pair[1], inner)
		}
	default:
		for _, item := range node.Content {
			s.read(item, key)
		}
	}
}

func (s *settings) readKwargs(node *yaml.Node) {
	var kwargs map[string]any
	if node.Decode(&kwargs) != nil {
		return
	}
	if inner, ok := kwargs["value"]; ok && len(kwargs) == 1 { // as Weights & Biases wraps each setting
		kwargs, _ = inner.(map[string]any)
	}
	s.kwargs = map[string]any{}
	for key, value := range kwargs {
		if value != nil && !slices.Contains(drawingKeywords, key) {
			s.kwargs[key] = envs.Storable(value)
		}
	}
}

func envSetting(key string, value *yaml.Node) []string {
	if value.ShortTag() != "!!str" || value.Value == "" {
		return nil
	}
	switch key {
	case "envid", "envname", "gymid", "env", "environment":
		return []string{registeredSpelling(value.Value)}
	case "task", "taskname": // which may be "train"
		if name := registeredSpelling(value.Value); idSuffix.MatchString(name) || len(versionsOf(name)) > 0 {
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

// isFor reports whether the settings may be those of an environment, which is any if id is empty.
func (s settings) isFor(id string) bool {
	return id == "" || s.envs == nil || slices.ContainsFunc(s.envs, func(name string) bool {
		return name == familyOf(id) || name == id || strings.HasSuffix(id, ":"+name)
	})
}

// adoptKwargs gives the user's arguments over the env_kwargs with which the policy was trained.
func (im *Imported) adoptKwargs(source Source) (map[string]any, error) {
	var chosen settings
	for _, s := range settingsOf(source) {
		if s.damage != nil {
			return nil, fmt.Errorf("%s has env_kwargs, and cannot be read: %w", s.origin, s.damage)
		}
		if s.wrapped {
			im.note("%s names wrappers of the environment, which are not applied, so its score may be wrong", s.origin)
		}
		maps.DeleteFunc(s.kwargs, func(key string, _ any) bool { return source.EnvArgs[key] != nil })
		switch {
		case len(s.kwargs) == 0:
		case !s.isFor(source.Env):
			im.note("the env_kwargs in %s are for %s, and are not used in %s", s.origin, s.envs[0], source.Env)
		case chosen.kwargs != nil && !reflect.DeepEqual(chosen.kwargs, s.kwargs):
			return nil, fmt.Errorf("%s and %s have different env_kwargs: keep one of the files, or give those arguments yourself", chosen.origin, s.origin)
		default:
			chosen = s
		}
	}
	if chosen.kwargs == nil {
		return source.EnvArgs, nil
	}
	im.note("its environment has the env_kwargs in %s: %s", chosen.origin, envs.Show(chosen.kwargs))
	maps.Copy(chosen.kwargs, source.EnvArgs)
	return chosen.kwargs, nil
}
