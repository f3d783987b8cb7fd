//go:build !js

package train

import (
	"io/fs"
	"slices"
	"testing"
)

func TestEveryShippedFileIsListed(t *testing.T) {
	var listed []string
	for _, name := range ShippedNames() {
		listed = append(listed, "shipped/"+name+".safetensors")
	}
	if files, _ := fs.Glob(shipped, "shipped/*"); !slices.Equal(files, listed) {
		t.Errorf("the folder holds %v, and ShippedNames gives %v", files, listed)
	}
}
