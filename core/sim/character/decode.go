package character

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

// required are the keys of a joint whose absence would silently leave it slack or locked.
var required = []string{"parent", "child", "parent_offset", "axes", "limits_deg", "action_index", "kp", "kd", "damping"}

// maxNumber is far above any real length, mass or gain, and keeps a pose within float32.
const maxNumber = 1e9

func newerError(stated float64) error {
	return fmt.Errorf("the character has format version %g, and this Rollscope reads up to %d: upgrade it", stated, version)
}

// decode fills in c. encoding/json alone would pad a short list with zeros and pass over a misspelt key.
func decode(file []byte, c *Character) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	var tree any
	if err == nil {
		err = loosejson.Unmarshal(text, &tree)
	}
	if root, ok := tree.(map[string]any); ok { // first, since a later format may differ in anything else
		if stated, _ := root["version"].(float64); stated > version {
			return newerError(stated)
		}
	}
	if err == nil {
		text, err = json.Marshal(tree)
	}
	if err == nil {
		err = json.Unmarshal(text, c)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("it is not a character's JSON: %w", err)
	}
	for _, b := range c.Bodies {
		for i := range b.Shapes {
			b.Shapes[i].Kind = strings.ToLower(strings.TrimSpace(b.Shapes[i].Kind))
		}
	}
	return checkShape(tree, reflect.TypeOf(*c), "")
}

// checkShape compares a value of the file with the type that it was decoded into.
func checkShape(value any, t reflect.Type, path string) error {
	switch value := value.(type) {
	case float64:
		if math.Abs(value) > maxNumber {
			return fmt.Errorf("%s is %g, past the limit of %g for a number", path[1:], value, maxNumber)
		}
	case []any:
		if t.Kind() == reflect.Array && len(value) != t.Len() {
			return fmt.Errorf("%s needs %d items, not %d", path[1:], t.Len(), len(value))
		}
		for i, item := range value {
			if err := checkShape(item, t.Elem(), fmt.Sprint(path, ".", i)); err != nil {
				return err
			}
		}
	case map[string]any:
		return checkKeys(value, t, path)
	}
	return nil
}

func checkKeys(object map[string]any, t reflect.Type, path string) error {
	unknown := map[string]any{}
	for key, value := range object {
		unknown[strings.ToLower(strings.ReplaceAll(key, "İ", "?"))] = value // encoding/json does not take that letter for an i
	}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if unknown[key] == nil && t == reflect.TypeFor[Joint]() && slices.Contains(required, key) {
			return fmt.Errorf("%s.%s is missing", path[1:], key)
		}
		if err := checkShape(unknown[key], field.Type, path+"."+key); err != nil {
			return err
		}
		delete(unknown, key)
	}
	for _, key := range slices.Sorted(maps.Keys(unknown)) {
		if _, isNote := unknown[key].(string); !isNote && t == reflect.TypeFor[World]() {
			return fmt.Errorf("world.%s is no setting", key)
		}
	}
	return nil
}
