package policy

import (
	"os"
	"reflect"
	"testing"
)

func sampleWithModel() *Policy {
	p := sample()
	p.SetDefinition(Definition{
		ID:     "Ant-v5",
		Args:   map[string]any{"xml_file": "scene.xml", "healthy_z_range": []any{0.2, 0.5}},
		Assets: Assets{Files: map[string][]byte{"scene.xml": []byte(`<mujoco><include file="legs/a.xml"/></mujoco>`), "legs/a.xml": []byte("<mujoco/>")}},
	})
	return p
}

func TestVersion2Opens(t *testing.T) {
	want := sampleWithModel()
	file, err := os.ReadFile("testdata/version2.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Decode(file); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if file, err = os.ReadFile("testdata/version2_task.bin"); err != nil {
		t.Fatal(err)
	}
	if got, err := DecodeAssets(file); err != nil || !reflect.DeepEqual(got, want.Definition().Assets) {
		t.Errorf("got %+v, %v", got, err)
	}
}
