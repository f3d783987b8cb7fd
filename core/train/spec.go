// Package train trains agents from SLM Lab's specs. A Session is one training run. A Run is a folder of them: the sessions of one
// trial or, in a search, of an experiment's trials.
package train

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/spec"
)

// MaxSpecBytes is the size of the largest spec file.
const MaxSpecBytes = spec.MaxBytes

//go:embed presets/*.json
var presets embed.FS

// Presets lists the specs that come with Rollscope. Each is named <algorithm>-<environment>.
func Presets() (names []string) {
	entries, _ := presets.ReadDir("presets") // it is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	slices.Sort(names)
	return names
}

// Preset returns one of the Presets.
func Preset(name string) (*Spec, error) {
	file, err := presets.ReadFile("presets/" + name + ".json")
	if err != nil {
		return nil, fmt.Errorf("there is no preset %q; the presets are %s", name, strings.Join(Presets(), ", "))
	}
	return ParseSpec(file, "")
}

// Spec says what to train. docs/reference/specs.md lists its keys.
type Spec struct {
	name   string
	tree   spec.Tree
	set    []string      // the keys that were set on purpose, which must therefore mean something
	assets policy.Assets // the motions and the files that were given to it
}

// SpecNames lists the specs in a file.
func SpecNames(file []byte) ([]string, error) { return spec.Names(file) }

// ParseSpec reads the named spec from a file of JSON or YAML. The name may be empty if the file has only one.
func ParseSpec(file []byte, name string) (*Spec, error) {
	name, tree, err := spec.Parse(file, name)
	if err != nil {
		return nil, err
	}
	s := &Spec{name: name, tree: tree}
	for _, variable := range spec.Variables(tree) {
		if choices := spec.Choices(tree, variable); len(choices) == 1 {
			if err := s.fill(variable, choices[0]); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// fill gives a variable its value. As in SLM Lab, one of spec_params also joins the name.
func (s *Spec) fill(variable, value string) error {
	if spec.Choices(s.tree, variable) != nil {
		s.name += "_" + value
	}
	return spec.Fill(s.tree, variable, value)
}

// Seed is the seed that a run's saved spec records, and otherwise 0.
func (s *Spec) Seed() uint32 {
	meta, _ := s.tree["meta"].(spec.Tree)
	seed, _ := meta["random_seed"].(float64)
	return uint32(int64(seed))
}

var unfitForFiles = regexp.MustCompile(`[^\pL\pN_.+-]+|^[.-]+`)

// Name is the spec's name, as the names of its files start.
func (s *Spec) Name() string {
	const most = 120 // bytes, which leaves room for the rest of a file's name
	name := unfitForFiles.ReplaceAllString(s.name, "_")
	return strings.ToValidUTF8(name[:min(len(name), most)], "")
}

// JSON is a spec file that holds the spec alone.
func (s *Spec) JSON() []byte { return spec.JSON(spec.Tree{s.name: s.tree}) }

// Set applies an assignment such as agent.net.hid_layers=[64,64], or name=value for a variable written ${name}.
func (s *Spec) Set(assignment string) error {
	key, value, ok := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(key); !ok {
		return fmt.Errorf("%q should have the form key=value, as in agent.algorithm.gamma=0.9", assignment)
	}
	if slices.Contains(spec.Variables(s.tree), key) {
		return s.fill(key, value)
	}
	return s.setValue(key, spec.ParseValue(value))
}

func (s *Spec) setValue(key string, value any) error {
	paths, err := spec.Set(s.tree, key, value)
	s.set = append(s.set, paths...)
	return err
}

// SetFrames sets the length of the run in every environment. It also fills ${max_frame}, by which SLM Lab's specs tie a schedule to it.
func (s *Spec) SetFrames(frames int64) error {
	if err := spec.Fill(s.tree, "max_frame", fmt.Sprint(frames)); err != nil {
		return err
	}
	return s.Set(fmt.Sprintf("env.max_frame=%d", frames))
}

// Check returns an error that names the faults of the spec, one to a line. Its notices name the keys that have no effect.
func (s *Spec) Check() (notices []string, err error) {
	plan, err := s.plan()
	if err != nil {
		return nil, err
	}
	return plan.notices(), nil
}
