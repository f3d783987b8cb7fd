package logs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/stats"
)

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
