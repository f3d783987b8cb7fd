package mjcf

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// Any text gives an error that says where it is, or a model whose numbers are all finite.
func FuzzLoad(f *testing.F) {
	for _, name := range must(fs.Glob(features, "*.xml")) {
		f.Add(string(must(fs.ReadFile(features, name))))
	}
	for _, random := range readRecord().Random[:4] {
		f.Add(random.XML)
	}
	for _, c := range slices.Concat(unsupported, malformed) {
		f.Add(inModel(c.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := loadText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "model.xml") {
				t.Fatal(err)
			}
			return
		}
		if _, err := json.Marshal(m); err != nil {
			t.Fatal(err)
		}
	})
}
