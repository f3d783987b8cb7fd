package spec

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

// ParseValue reads the value of an assignment: JSON or Python's spelling of it, and otherwise the text itself.
func ParseValue(text string) any {
	text = strings.TrimSpace(text)
	if python, ok := map[string]any{"True": true, "False": false, "None": nil}[text]; ok {
		return python
	}
	for _, spelling := range []string{text, fromPython(text)} {
		var value any
		if loosejson.Unmarshal([]byte(spelling), &value) == nil {
			if value, err := plain(value, 0); err == nil {
				return value
			}
		}
	}
	return text
}

var (
	pythonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|[()]`)
	jsonTokens  = map[string]string{"(": "[", ")": "]", "True": "true", "False": "false", "None": "null", "inf": "Infinity"}
)

// fromPython respells Python's dict, list or tuple, which may lack its brackets as in 0.2,1.
func fromPython(text string) string {
	if strings.IndexAny(text, "([{") != 0 {
		if !strings.Contains(text, ",") {
			return text
		}
		text = "(" + text + ")"
	}
	return pythonToken.ReplaceAllStringFunc(text, func(token string) string { return cmp.Or(jsonTokens[token], token) })
}

// Set sets the value at a dotted path. A list is entered by a number or, without one, in all of its items: so both
// agent.0.net.gpu and agent.net.gpu work on specs of every version. It returns the paths that were set, as Plan names them.
func Set(t Tree, path string, value any) ([]string, error) {
	keys := strings.Split(path, ".")
	if slices.Contains(keys, "") || len(keys) > maxDepth {
		return nil, fmt.Errorf("%q is no key of a spec, such as agent.algorithm.gamma", path)
	}
	var paths []string
	_, err := set(t, "", keys, value, &paths)
	return paths, err
}

func set(node any, at string, keys []string, value any, paths *[]string) (_ any, err error) {
	if len(keys) == 0 {
		if *paths = append(*paths, at); len(*paths)*(weight(value)+16*len(at)) > maxWeight { // a list repeats it, and the way to it
			return nil, errTooHeavy
		}
		return plain(value, 0)
	}
	index, notNumber := strconv.Atoi(keys[0])
	switch node := node.(type) {
	case nil:
		return set(Tree{}, at, keys, value, paths)
	case Tree:
		if keys[0] == "0" {
			return set(node, at, keys[1:], value, paths)
		}
		if notNumber != nil {
			inner, err := set(node[keys[0]], join(at, keys[0]), keys[1:], value, paths)
			if err == nil {
				node[keys[0]] = inner
			}
			return node, err
		}
	case []any:
		if notNumber != nil {
			for i := 0; i < len(node) && err == nil; i++ {
				_, err = set(node, at, append([]string{strconv.Itoa(i)}, keys...), value, paths)
			}
			return node, err
		}
		if 0 <= index && index < len(node) {
			inner, err := set(node[index], join(at, keys[0]), keys[1:], value, paths)
			if err == nil {
				node[index] = inner
			}
			return node, err
		}
	}
	return node, fmt.Errorf("%s has no part %q", at, keys[0])
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

const maxVariables = 100

var placeholder = regexp.MustCompile(`\$\{([^}]*)\}`)

// replaceStrings puts f's result in the place of each string under node.
func replaceStrings(node any, f func(string) any) any {
	switch node := node.(type) {
	case string:
		return f(node)
	case Tree:
		for key, inner := range node {
			node[key] = replaceStrings(inner, f)
		}
	case []any:
		for i, inner := range node {
			node[i] = replaceStrings(inner, f)
		}
	}
	return node
}

// Variables lists the names that stand in t as ${name}.
func Variables(t Tree) []string {
	names := map[string]bool{}
	replaceStrings(Clone(t), func(text string) any { // a copy, since sessions read one spec at once
		for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
			names[match[1]] = true
		}
		return text
	})
	return slices.Sorted(maps.Keys(names))
}

// Choices are the values that version 4's spec_params lists for a variable.
func Choices(t Tree, name string) (choices []string) {
	parameters, _ := t["spec_params"].(Tree)
	values, _ := parameters[name].([]any)
	for _, value := range values {
		choices = append(choices, fmt.Sprint(value))
	}
	return choices
}

// Fill gives a variable its value. A string that is nothing but the variable takes the value's type.
func Fill(t Tree, name, value string) error {
	variable, room, each := "${"+name+"}", maxWeight-weight(t), len(value)+weight(ParseValue(value))
	replaceStrings(t, func(text string) any {
		switch room -= strings.Count(text, variable) * each; {
		case room < 0:
			return text
		case text == variable:
			return ParseValue(value)
		}
		return strings.ReplaceAll(text, variable, value)
	})
	if room < 0 {
		return errTooHeavy
	}
	return nil
}
