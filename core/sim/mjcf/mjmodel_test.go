package mjcf

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"
)

var (
	features   = os.DirFS("testdata/features")
	shared     = os.DirFS("../../../../shared/data/mujoco")
	recordFile = flag.String("record", "testdata/mjmodel.json.gz", "what bench/mjcf/record.py wrote")
)

// record is what MuJoCo 3.12 makes of each model.
type record struct {
	Shared, Features map[string]fields
	Random           []struct {
		XML, Error string
		Fields     fields
	}
}

func readRecord() (r record) {
	file := must(os.Open(*recordFile))
	defer file.Close()
	must(0, json.NewDecoder(must(gzip.NewReader(file))).Decode(&r))
	return r
}

func loadText(text string) (*Model, error) {
	return Load(fstest.MapFS{"model.xml": {Data: []byte(text)}}, "model.xml")
}

func checkFiles(t *testing.T, fsys fs.FS, recorded map[string]fields) {
	if len(recorded) == 0 {
		t.Fatal("nothing is recorded")
	}
	for name, want := range recorded {
		t.Run(name, func(t *testing.T) {
			m, err := Load(fsys, name)
			if err != nil {
				t.Fatal(err)
			}
			checkFields(t, fieldsOf(m), want)
		})
	}
}

func TestSharedModelsCompileAsInMuJoCo(t *testing.T) { checkFiles(t, shared, readRecord().Shared) }

func TestEachFeatureCompilesAsInMuJoCo(t *testing.T) { checkFiles(t, features, readRecord().Features) }

func TestRandomModelsCompileAsInMuJoCo(t *testing.T) {
	for seed, want := range readRecord().Random {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m, err := loadText(want.XML)
			if (err != nil) != (want.Error != "") {
				t.Fatalf("the error is %v, and MuJoCo's is %q", err, want.Error)
			}
			if err == nil {
				checkFields(t, fieldsOf(m), want.Fields)
			}
		})
	}
}
