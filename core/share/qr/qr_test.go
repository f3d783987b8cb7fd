package qr

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/skip2/go-qrcode"
	"pgregory.net/rapid"
)

func TestPathCoversTheDarkModules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "https://example.org/#" + rapid.StringMatching(`[\w-]{0,100}`).Draw(t, "text")
		code, err := Draw(text)
		if err != nil {
			t.Fatal(err)
		}
		painted := make([][]bool, code.Size)
		for y := range painted {
			painted[y] = make([]bool, code.Size)
		}
		for run := range strings.SplitSeq(strings.TrimSuffix(code.Path, "z"), "z") {
			var x, y, width, back int
			if _, err := fmt.Sscanf(run, "M%d %dh%dv1H%d", &x, &y, &width, &back); err != nil || back != x {
				t.Fatalf("%q is no rectangle: %v", run, err)
			}
			for i := range width {
				painted[y][x+i] = true
			}
		}
		if want, _ := qrcode.New(text, qrcode.Low); !reflect.DeepEqual(painted, want.Bitmap()) {
			t.Fatal("the path paints other modules than the code has")
		}
	})
}

func TestLimit(t *testing.T) {
	if code, err := Draw(strings.Repeat("a", maxBytes)); err != nil || code.Size != 177+8 {
		t.Errorf("the largest code has size %d, %v", code.Size, err)
	}
	if _, err := Draw(strings.Repeat("a", maxBytes+1)); err == nil || !strings.Contains(err.Error(), "at most 2953") {
		t.Errorf("got %v", err)
	}
}
