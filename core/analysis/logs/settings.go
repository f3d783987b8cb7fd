package logs

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

const maxYAMLBytes = 4 << 20

var settingsName = regexp.MustCompile(`(?i)(^|[-_. ])(configs?|configuration|cfg|conf|h?params|(hyper_?)?parameters|hyperparams|variant|args|arguments|settings|options|flags|agent|env)$`)

func isSettingsName(e entry) bool { return settingsName.MatchString(e.stem()) }

func (f *file) readYAML(text io.Reader) error {
	if !isSettingsName(f.entry) && !isLabDocument(f.entry) {
		return ignored("it is YAML, but not named like a run's settings")
	}
	whole, err := readSettingsText(text)
	if err != nil {
		return err
	}
	f.format = "settings"
	f.settings, err = parseYAML(whole)
	return err
}

func parseYAML(text []byte) (map[string]any, error) {
	// A tree of nodes is only data, whatever Python objects its tags name.
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("its settings cannot be read: %w", err)
	}
	settings, ok := fromYAML(&root, 0).(map[string]any)
	if !ok {
		return nil, ignored("it holds no settings")
	}
	return settings, nil
}

// listedSettings matches the file in which TorchRL writes a line of "name: value" for each setting.
var listedSettings = regexp.MustCompile(`(^|/)texts/hparams\d*\.txt$`)

func (f *file) readListedSettings(text io.Reader) error {
	whole, err := readSettingsText(text)
	f.format, f.settings, f.home = "settings", map[string]any{}, folderOf(folderOf(f.name))
	for line := range strings.Lines(string(whole)) {
		if name, value, ok := strings.Cut(line, ": "); ok {
			f.settings[name] = pythonLiteral(strings.TrimSpace(value))
		}
	}
	return err
}

func readSettingsText(text io.Reader) ([]byte, error) {
	whole, err := io.ReadAll(io.LimitReader(text, maxYAMLBytes+1))
	if len(whole) > maxYAMLBytes {
		return nil, tooLarge("it is larger than", maxYAMLBytes, "a YAML file")
	}
	return whole, err
}

var pythonWords = strings.NewReplacer(": None", ": null", ": True", ": true", ": False", ": false")

// pythonLiteral reads a setting that Python's str wrote, which may be a list or a dictionary.
func pythonLiteral(text string) any {
	var value any
	if strings.IndexAny(text, "[{") == 0 && loosejson.Unmarshal([]byte(pythonWords.Replace(text)), &value) == nil {
		return value
	}
	return literal(text)
}

func fromYAML(node *yaml.Node, depth int) any {
	switch {
	case depth > loosejson.MaxDepth, node.IsZero():
		return nil
	case node.Kind == yaml.DocumentNode && len(node.Content) > 0:
		return fromYAML(node.Content[0], depth)
	case node.Kind == yaml.AliasNode:
		return "*" + node.Value // expanding aliases could multiply the file without bound
	case node.Kind == yaml.ScalarNode:
		if name, ok := strings.CutPrefix(node.ShortTag(), "!!python/name:"); ok {
			return name
		}
		return literal(node.Value)
	}
	items := node.Content
	// RL Zoo dumps an OrderedDict: a list that holds one list of pairs.
	if strings.HasSuffix(node.Tag, "OrderedDict") && node.Kind == yaml.SequenceNode && len(items) == 1 {
		items = nil
		for _, pair := range node.Content[0].Content {
			if len(pair.Content) == 2 {
				items = append(items, pair.Content...)
			}
		}
	} else if node.Kind == yaml.SequenceNode {
		list := []any{}
		for _, item := range items {
			list = append(list, fromYAML(item, depth+1))
		}
		return list
	}
	object := map[string]any{}
	for pair := range slices.Chunk(items, 2) {
		object[pair[0].Value] = fromYAML(pair[len(pair)-1], depth+1)
	}
	return object
}

// literal reads a setting that was saved as text.
func literal(text string) any {
	switch text {
	case "True", "true":
		return true
	case "False", "false":
		return false
	case "None", "null", "~", "":
		return nil
	}
	if v, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "_xX") {
		return v
	}
	return text
}
