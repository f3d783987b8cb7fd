package logs

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rollscope/rollscope/core/format/loosejson"
	"github.com/rollscope/rollscope/core/stats"
)

const maxYAMLBytes = 4 << 20

var settingsName = regexp.MustCompile(`(?i)(^|[-_. ])(configs?|cfg|conf|h?params|(hyper_?)?parameters|hyperparams|variant|args|arguments|settings|options|flags|agent|env)$`)

func isSettingsName(e entry) bool { return settingsName.MatchString(e.stem()) }

func (f *file) readYAML(text io.Reader) error {
	if !isSettingsName(f.entry) && !isLabDocument(f.entry) {
		return ignored("it is YAML, but not named like a run's settings")
	}
	whole, err := io.ReadAll(io.LimitReader(text, maxYAMLBytes+1))
	if err != nil {
		return err
	}
	if len(whole) > maxYAMLBytes {
		return tooLarge("it is larger than", maxYAMLBytes, "a YAML file")
	}
	// A tree of nodes is only data, whatever Python objects its tags name.
	var root yaml.Node
	if err := yaml.Unmarshal(whole, &root); err != nil {
		return fmt.Errorf("its settings cannot be read: %w", err)
	}
	settings, ok := fromYAML(&root, 0).(map[string]any)
	if !ok {
		return ignored("it holds no settings")
	}
	f.format, f.settings = "settings", settings
	return nil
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

// Flatten joins nested keys by dots. Lists of objects are indexed; other lists stay whole.
func Flatten(settings map[string]any) map[string]any {
	flat := map[string]any{}
	var add func(key string, value any)
	add = func(key string, value any) {
		object, isObject := value.(map[string]any)
		list, _ := value.([]any)
		isNested := func(item any) bool { _, ok := item.(map[string]any); return ok }
		switch wrapped, ok := object["value"]; {
		case len(key) > maxNameBytes:
			flat[key] = Printable(value)
		case ok && (len(object) == 1 || len(object) == 2 && slices.Contains(slices.Collect(maps.Keys(object)), "desc")):
			add(key, wrapped) // as Weights & Biases saves each setting
		case isObject:
			for name, inner := range object {
				add(key+"."+name, inner)
			}
		case slices.ContainsFunc(list, isNested):
			for i, inner := range list {
				add(key+"."+strconv.Itoa(i), inner)
			}
		default:
			if strings.Contains(key, " at 0x") {
				key = address.ReplaceAllString(key, "")
			}
			flat[key] = Printable(value)
		}
	}
	for key, value := range settings {
		add(key, value)
	}
	return flat
}

// Printable replaces the numbers that JSON cannot hold by their names.
func Printable(value any) any {
	switch v := value.(type) {
	case float64:
		if !stats.Finite(v) {
			return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(v))
		}
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = Printable(v[i])
		}
		return list
	case map[string]any:
		object := maps.Clone(v)
		for key := range v {
			object[key] = Printable(v[key])
		}
		return object
	}
	return value
}

// Text returns a printable setting as people write it.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}
