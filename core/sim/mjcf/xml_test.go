package mjcf

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func including(name string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, "<mujoco>\n<include file=%q/>\n</mujoco>", name)}
}

func TestBadIncludesAreRefusedByFileAndLine(t *testing.T) {
	fsys := fstest.MapFS{
		"outside.xml":       {Data: []byte("<mujoco/>")},
		"robot/loop.xml":    including("main.xml"),
		"robot/parts/a.xml": including("../../outside.xml"),
		"robot/broken.xml":  {Data: []byte("<mujoco>\n<!--\n-->\n<option cone='elliptic'/></mujoco>")},
	}
	for name, want := range map[string][2]string{
		"absent.xml":     {"main.xml, line 2: <include>: ", "absent.xml: file does not exist"},
		"main.xml":       {"main.xml, line 2: <include>: ", "loop"},
		"loop.xml":       {"loop.xml, line 2: <include>: ", "loop"},
		"parts":          {"main.xml, line 2: <include>: ", "not a file"},
		"../outside.xml": {"main.xml, line 2: <include>: ", "outside the model's folder"},
		"/outside.xml":   {"main.xml, line 2: <include>: ", "outside the model's folder"},
		`..\outside.xml`: {"main.xml, line 2: <include>: ", "outside the model's folder"},
		"parts/a.xml":    {"parts/a.xml, line 2: <include>: ", "outside the model's folder"},
		"broken.xml":     {"broken.xml, line 4: <option>: ", "elliptic"},
	} {
		fsys["robot/main.xml"] = including(name)
		_, err := Load(fsys, "robot/main.xml")
		checkRefusal(t, err, want[0], want[1])
	}
}

func TestAChainOfIncludesHasALimit(t *testing.T) {
	fsys := fstest.MapFS{fmt.Sprint(MaxFiles): {Data: []byte("<mujoco/>")}}
	for i := range MaxFiles {
		fsys[fmt.Sprint(i)] = including(fmt.Sprint(i + 1))
	}
	if _, err := Load(fsys, "1"); err != nil {
		t.Error(err)
	}
	_, err := Load(fsys, "0")
	checkRefusal(t, err, "63, line 2: <include>: ", "at most 64 files")
}

func TestAModelsFilesAreEnoughToLoadItAgain(t *testing.T) {
	for _, m := range []*Model{
		must(Load(features, "includes.xml")),
		must(Load(shared, "playground/go1/scene_mjx_flat_terrain.xml")),
		must(Load(Builtin, "walker2d.xml")),
	} {
		carried := fstest.MapFS{}
		for _, file := range m.Files {
			carried[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		if again := must(Load(carried, m.Files[0].Name)); !reflect.DeepEqual(again, m) {
			t.Errorf("%s differs", m.Name)
		}
	}
}

func TestAFileLoadsAlikeHoweverItWasSaved(t *testing.T) {
	original := must(Load(shared, "gymnasium/ant.xml"))
	text := string(original.Files[0].Data)
	for name, saved := range map[string]string{
		"Windows":            "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"Latin-1":            `<?xml version="1.0" encoding="ISO-8859-1"?><!-- 30` + "\xb0 -->" + text,
		"a name in Latin-1":  strings.Replace(text, `model="ant"`, "model='ant\xe9'", 1),
		"UTF-16":             must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + text)),
		"a schema":           strings.Replace(text, "<mujoco ", `<mujoco xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="m.xsd" `, 1),
		"lines in a value":   strings.ReplaceAll(text, " 0.2", "\r\n\t0.2"),
		"apostrophes":        strings.ReplaceAll(text, `"`, "'"),
		"tabs and plus sign": strings.ReplaceAll(text, " 0.2", "\t+2E-1"),
	} {
		t.Run(name, func(t *testing.T) {
			if saved == text {
				t.Fatal("nothing was changed")
			}
			m := must(loadText(saved))
			checkFields(t, physicsOf(m), physicsOf(original))
		})
	}
}

func TestAMeshTellsWhereItsFileIs(t *testing.T) {
	geoms := must(Load(features, "robot.xml")).Geoms
	for i, want := range []MeshFile{
		{Path: "assets/shell.stl", Scale: vec{0.001, 0.001, 0.001}, RefQuat: identity},
		{Path: "other/cap.obj", Scale: vec{1, -1, 1}, RefQuat: identity},
	} {
		if got := *geoms[i].Mesh; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
