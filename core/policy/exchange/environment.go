package exchange

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// ErrEnvironment is in the error for a file whose environment is in doubt. [Options.Env] settles it.
var ErrEnvironment = errors.New("name its environment")

// pathDepth is how many of a path's last parts may name an environment.
const pathDepth = 5

// A clue is a name of an environment, with or without its version, and where it was found.
type clue struct{ name, origin string }

// setEnvironment gives the policy its environment. Unless the file's metadata has that, its arguments are those of the run's settings.
func (im *Imported) setEnvironment(source Source, metadata policy.Definition, misfit func(*envs.Environment) error) (e *envs.Environment, err error) {
	given := source.EnvArgs
	if metadata.ID == "" {
		if source.EnvArgs, err = im.adoptKwargs(source); err != nil {
			return nil, err
		}
	}
	e, err = im.chooseEnvironment(source, metadata, misfit)
	if refused, ok := errors.AsType[*envs.ArgError](err); ok && source.EnvArgs[refused.Key] != nil && given[refused.Key] == nil {
		return nil, fmt.Errorf("it was trained with env_kwargs, of which %w", refused)
	}
	return e, err
}

// chooseEnvironment takes the environment that the user named, or else the one that the file's metadata, the files
// around it or its path name. Spaces never choose one, since many environments share theirs. misfit compares them.
func (im *Imported) chooseEnvironment(source Source, metadata policy.Definition, misfit func(*envs.Environment) error) (*envs.Environment, error) {
	if source.Env != "" || metadata.ID != "" {
		im.noteDropped(metadata, source.Env)
		e, err := source.makeEnv(metadata)
		if err != nil {
			return nil, err
		}
		im.Policy.SetDefinition(e.Definition)
		return e, misfit(e)
	}

	clues := findClues(source)
	if len(clues) == 0 {
		hint := "none of the known environments has its spaces"
		if ids := source.fitting(envs.IDs(), misfit); ids != nil {
			hint = "its spaces fit " + strings.Join(ids, ", ") + ", but other environments have them too"
		}
		return nil, fmt.Errorf("nothing says which environment it was trained on (%s): %w", hint, ErrEnvironment)
	}
	first := clues[0]
	if len(clues) > 1 {
		return nil, fmt.Errorf("%s names %s, and %s names %s: %w", first.origin, first.name, clues[1].origin, clues[1].name, ErrEnvironment)
	}
	versions := versionsOf(first.name)
	if len(versions) == 0 { // a host may have it without listing it
		versions = []string{envs.Current(first.name)}
		_, err := envs.Find(versions[0])
		if unknown, ok := errors.AsType[*envs.UnknownError](err); ok {
			return nil, fmt.Errorf("%s says that it is for %s, which is not a known environment%s; to play it on another, %w", first.origin, first.name, unknown.Advice(), ErrEnvironment)
		}
	}
	id := append(source.fitting(versions, misfit), versions[0])[0]
	e, err := source.makeEnv(policy.Definition{ID: id})
	if err == nil {
		err = misfit(e)
	}
	if err != nil {
		return nil, fmt.Errorf("%s names %s, but %w: %w", first.origin, first.name, err, ErrEnvironment)
	}
	im.Policy.SetDefinition(e.Definition)
	switch id {
	case first.name:
		im.note("it is taken to be for %s, which %s names", id, first.origin)
	case envs.Current(first.name):
		im.note("it is taken to be for %s, since %s names %s, which Gymnasium has retired", id, first.origin, first.name)
	default:
		im.note("it is taken to be for %s, since %s names %s and no version", id, first.origin, first.name)
	}
	return e, nil
}

// Envs lists the environments that [Options.Env] may name, which are those that need nothing but their ID.
func Envs() []string {
	return Options{}.fitting(envs.IDs(), func(*envs.Environment) error { return nil })
}

// makeEnv makes the environment that a file names, as the user has changed it.
func (o Options) makeEnv(named policy.Definition) (*envs.Environment, error) {
	return envs.Remake(named, o.Env, o.EnvArgs, envs.Options{Open: o.Open})
}

func (o Options) fitting(ids []string, misfit func(*envs.Environment) error) (fit []string) {
	for _, id := range ids {
		if e, err := o.makeEnv(policy.Definition{ID: id}); err == nil && misfit(e) == nil {
			fit = append(fit, id)
		}
	}
	return fit
}

// versionsOf lists the registered environments that a name may mean, the latest first.
func versionsOf(name string) []string {
	ids := slices.DeleteFunc(envs.IDs(), func(id string) bool { return id != name && familyOf(id) != name })
	slices.SortFunc(ids, func(a, b string) int { return versionOf(b) - versionOf(a) })
	return ids
}

// findClues gives the best kind of evidence that there is: one clue if all of it agrees.
func findClues(source Source) []clue {
	parts := strings.Split(path.Join(source.Root, withoutExtension(source.Name)), "/")
	parts = parts[max(0, len(parts)-pathDepth):]
	own := namesIn(parts[len(parts)-1], "the file's name")

	clues := cluesInFiles(source.Folder, source.Name)
	if clues == nil {
		clues = cluesInPath(parts)
	}
	if own != nil { // a folder may hold the models of several environments
		agreeing := slices.DeleteFunc(slices.Clone(clues), func(c clue) bool {
			return !slices.ContainsFunc(own, func(o clue) bool { return o.name == c.name || o.name == familyOf(c.name) })
		})
		if len(agreeing) == 0 {
			return slices.Concat(own, clues)
		}
		clues = agreeing
	}
	distinct := map[string]clue{}
	for _, c := range slices.Backward(clues) {
		distinct[c.name] = c
	}
	for name := range distinct {
		if family := familyOf(name); family != name {
			delete(distinct, family)
		}
	}
	return slices.SortedFunc(maps.Values(distinct), func(a, b clue) int { return strings.Compare(a.name, b.name) })
}

// cluesInPath takes the last part that has a whole ID or, if none does, the last that has a family's name.
func cluesInPath(parts []string) (families []clue) {
	for _, part := range slices.Backward(parts) {
		clues := namesIn(part, "its path")
		if slices.ContainsFunc(clues, func(c clue) bool { return familyOf(c.name) != c.name }) {
			return clues
		}
		if families == nil {
			families = clues
		}
	}
	return families
}

var (
	word        = regexp.MustCompile(`[\pL\pN]+`)
	versionWord = regexp.MustCompile(`^[vV]\d+$`)
	idSuffix    = regexp.MustCompile(`-v(\d+)$`)
	anyID       = regexp.MustCompile(`\p{Lu}[\pL\pN]*-v\d+`)
)

// namesIn finds the environments in a text: registered families in any case and with any separators, as in
// "ppo_mountain_car_v0", and whatever is spelt as an ID, as in "WindyPole-v0".
func namesIn(text, origin string) (clues []clue) {
	families := map[string]string{}
	for _, id := range envs.IDs() {
		families[folded(familyOf(id))] = familyOf(id)
	}
	words := word.FindAllString(text, -1)
	for len(words) > 0 {
		name, length := longestFamily(words, families)
		words = words[max(1, length):]
		if name == "" {
			continue
		}
		if len(words) > 0 && versionWord.MatchString(words[0]) {
			name += "-" + strings.ToLower(words[0])
		}
		clues = append(clues, clue{name, origin})
	}
	for _, id := range anyID.FindAllString(text, -1) {
		if !slices.ContainsFunc(clues, func(c clue) bool { return strings.HasSuffix(folded(c.name), folded(id)) }) {
			clues = append(clues, clue{id, origin})
		}
	}
	return clues
}

// longestFamily finds the family that the most of the first words spell.
func longestFamily(words []string, families map[string]string) (name string, length int) {
	const mostWords = 5
	for n := min(len(words), mostWords); n > 0; n-- {
		if name := families[folded(strings.Join(words[:n], ""))]; name != "" {
			return name, n
		}
	}
	return "", 0
}

// folded is a name's letters and digits, in lower case.
func folded(name string) string {
	return strings.ToLower(strings.Join(word.FindAllString(name, -1), ""))
}

// familyOf is "CartPole" for "CartPole-v1".
func familyOf(id string) string { return idSuffix.ReplaceAllString(id, "") }

func versionOf(id string) int {
	version, _ := strconv.Atoi(strings.TrimPrefix(idSuffix.FindString(id), "-v")) // 0 if it has none
	return version
}
