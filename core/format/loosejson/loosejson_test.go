package loosejson

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestTextAsPeopleTypeIt(t *testing.T) {
	open := strings.Repeat("[{", 101)
	for text, want := range map[string]string{
		`{a: NaN, 'b': [-Infinity, 0x10,],}`:        "map[a:NaN b:[-Inf 16]]",
		`["` + open + `", '"` + open + `']`:         "[" + open + ` "` + open + "]",
		`["\"` + open + `\\", 1]`:                   `["` + open + `\ 1]`,
		"[1, // it's " + open + "\r2] // last":      "[1 2]",
		"[1, /* m*g / 2, \"" + open + " **/ 2/**/]": "[1 2]",
		`{"url": "http://a/*"}`:                     "map[url:http://a/*]",
		nested(MaxDepth):                            nested(MaxDepth),
	} {
		var got any
		file := []byte(text)
		if err := Unmarshal(file, &got); err != nil || fmt.Sprint(got) != want || string(file) != text {
			t.Errorf("%.40s: got %v, %v", text, got, err)
		}
	}
}

func TestNothingHidesDepth(t *testing.T) {
	closers := strings.Repeat("]", 200)
	for _, before := range []string{"[", `["` + closers + `",`, `['"',`, "[/* " + closers + ` " */`, "[// " + closers + "'\n"} {
		if err := Unmarshal([]byte(before+nested(MaxDepth)+"]"), new(any)); !errors.Is(err, ErrTooDeep) {
			t.Errorf("%.20s: got %v", before, err)
		}
	}
}

func TestAFaultHasItsLine(t *testing.T) {
	for _, text := range []string{"/* a\nb */ {\n'a' 1}", "[\n\n/* open\n]", "[\n\n1 / 2]", "[\n\n"} {
		if fault, ok := errors.AsType[*SyntaxError](Unmarshal([]byte(text), new(any))); !ok || fault.Line != 3 {
			t.Errorf("%q: got %v", text, fault)
		}
	}
}
