// Package spec reads SLM Lab's spec files, edits and expands them, and turns one spec into the settings of a session.
package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

// MaxBytes is the size of the largest spec file.
const MaxBytes = 1 << 20

const maxDepth = loosejson.MaxDepth

// maxWeight bounds what a spec can grow to through aliases, variables and assignments.
const maxWeight = 16 << 20

var errTooHeavy = fmt.Errorf("the spec expands past the limit of %d MiB", maxWeight>>20)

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
	if len(Variables(specs[name])) > maxVariables {
		return "", nil, fmt.Errorf("the spec has more than the limit of %d variables", maxVariables)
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
		err = loosejson.Unmarshal(text, &value)
	} else {
		value, err = parseYAML(text)
	}
	if err == nil && weight(value) > maxWeight { // an alias repeats what it names
		err = errTooHeavy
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

// plain copies a value, giving it the types of a Tree.
func plain(value any, depth int) (_ any, err error) {
	switch value.(type) {
	case Tree, []any:
		if depth >= maxDepth {
			return nil, loosejson.ErrTooDeep
		}
	}
	switch v := value.(type) {
	case nil, bool:
		return v, nil
	case float64:
		if math.IsInf(v, 0) { // JSON has none, and an environment's keywords take it spelt out
			return fmt.Sprint(v), nil
		}
	case string:
		return strings.ToValidUTF8(v, "\ufffd"), nil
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

// weight is roughly the bytes that a value takes.
func weight(value any) int {
	total := 16
	switch v := value.(type) {
	case string:
		total += len(v)
	case Tree:
		for key, inner := range v {
			total += len(key) + weight(inner)
		}
	case []any:
		for _, inner := range v {
			total += weight(inner)
		}
	}
	return total
}

// Clone copies a tree.
func Clone(t Tree) Tree { return clone(t).(Tree) }

func clone(value any) any {
	switch v := value.(type) {
	case Tree:
		tree := make(Tree, len(v))
		for key, inner := range v {
			tree[key] = clone(inner)
		}
		return tree
	case []any:
		list := make([]any, len(v))
		for i, inner := range v {
			list[i] = clone(inner)
		}
		return list
	}
	return value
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
