// Package spec reads SLM Lab's spec files, edits and expands them, and turns one spec into the settings of a session.
package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/titanous/json5"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest spec file.
const MaxBytes = 1 << 20

const maxDepth = 100

// Tree is a spec as JSON holds it: objects, lists, strings, float64s, bools and nil.
type Tree = map[string]any

// Names lists the specs of a file.
func Names(file []byte) ([]string, error) {
	specs, err := parseAll(file)
	return slices.Sorted(maps.Keys(specs)), err
}

// Parse returns the named spec of a file of JSON or YAML. The name may be empty if the file has only one.
func Parse(file []byte, name string) (string, Tree, error) {
	specs, err := parseAll(file)
	if err != nil {
		return "", nil, err
	}
	names := slices.Sorted(maps.Keys(specs))
	switch {
	case len(names) == 0:
		return "", nil, errors.New("the file holds no spec: it should map a name to an object with agent, env and meta")
	case name == "" && len(names) == 1:
		name = names[0]
	case name == "":
		return "", nil, fmt.Errorf("the file holds several specs, so name one (--spec-name): %s", strings.Join(names, ", "))
	case specs[name] == nil:
		return "", nil, fmt.Errorf("the file has no spec named %q; it has %s", name, strings.Join(names, ", "))
	}
	return name, specs[name], nil
}

func parseAll(file []byte) (map[string]Tree, error) {
	if len(file) > MaxBytes {
		return nil, fmt.Errorf("a spec file may have at most %d MiB", MaxBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	if err != nil {
		return nil, err
	}
	var value any
	if first := bytes.TrimSpace(text); len(first) > 0 && (first[0] == '{' || first[0] == '/') {
		value, err = parseJSON(text)
	} else {
		err = yaml.Unmarshal(text, &value)
	}
	if err == nil {
		value, err = plain(value, 0)
	}
	if err != nil {
		return nil, err
	}
	root, _ := value.(Tree)
	if name, ok := root["name"].(string); ok && root["agent"] != nil { // as a run folder keeps it
		delete(root, "name")
		return map[string]Tree{name: root}, nil
	}
	if root["agent"] != nil {
		return map[string]Tree{"spec": root}, nil
	}
	specs := map[string]Tree{}
	for name, value := range root {
		if tree, ok := value.(Tree); ok && (!strings.HasPrefix(name, "_") || len(root) == 1) { // such names hold YAML's anchors
			specs[name] = tree
		}
	}
	return specs, nil
}

// parseJSON allows what SLM Lab's own files have: trailing commas, and comments.
func parseJSON(text []byte) (value any, err error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 10_000 {
		return nil, errors.New("a spec file may have at most 10,000 lists and objects")
	}
	err = json5.Unmarshal(text, &value)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err)
	}
	return value, err
}

// plain copies a value, giving it the types of a Tree.
func plain(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("a spec may nest at most %d deep", maxDepth)
	}
	switch v := value.(type) {
	case Tree:
		tree := Tree{}
		for key, inner := range v {
			if tree[key], err = plain(inner, depth+1); err != nil && depth < 8 {
				return nil, fmt.Errorf("%s: %w", key, err)
			} else if err != nil {
				return nil, err
			}
		}
		return tree, nil
	case []any:
		list := make([]any, len(v))
		for i, inner := range v {
			if list[i], err = plain(inner, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("a spec cannot hold %v", value)
	}
	err = json.Unmarshal(text, &value)
	return value, err
}

// Clone copies a tree.
func Clone(t Tree) Tree {
	clone, _ := plain(t, -maxDepth) // it is plain already
	return clone.(Tree)
}

// JSON writes a tree, with its keys in order.
func JSON(t Tree) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(t) // a Tree holds nothing that JSON cannot
	return text.Bytes()
}
