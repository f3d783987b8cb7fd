package spec

import (
	"encoding/json"
	"testing"
)

func TestValuesMayBeSpeltAsInPython(t *testing.T) {
	for text, want := range map[string]string{
		"0.16,0.6":                  `[0.16,0.6]`,
		"(-inf, 2)":                 `["-Inf",2]`,
		"(3,)":                      `[3]`,
		"[True, None, (1, False)]":  `[true,null,[1,false]]`,
		"{'on': True, '(': 'None'}": `{"(":"None","on":true}`,
		`("a\"(", 'inf')`:           `["a\"(","inf"]`,
		`"1,2"`:                     `"1,2"`,
		"walk,run":                  `"walk,run"`,
		"(old) robot.xml":           `"(old) robot.xml"`,
		"inf":                       `"inf"`,
	} {
		if got, err := json.Marshal(ParseValue(text)); string(got) != want {
			t.Errorf("%s gave %s and %v, want %s", text, got, err, want)
		}
	}
}
