package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	"github.com/rollscope/rollscope/core/format/safetensors"
)

// MaxFileBytes is the most that an environment's files may take in all.
const MaxFileBytes = 16 << 20

const assetsFormat = "rollscope-task"

// Definition is the stored form of an environment: all that it takes to make it again, on any machine.
type Definition struct {
	ID   string
	Args map[string]any // values of JSON, by keyword
	Assets
}

// Assets are the parts of a definition that come from files.
type Assets struct {
	Files map[string][]byte // a model and what it includes, by their paths from its folder
	Task  *Task
}

// Definition is that of the policy's environment.
func (p *Policy) Definition() Definition {
	return Definition{p.Env, p.EnvArgs, Assets{p.EnvFiles, p.Task}}
}

// SetDefinition puts the policy in an environment.
func (p *Policy) SetDefinition(d Definition) {
	p.Env, p.EnvArgs, p.EnvFiles, p.Task = d.ID, d.Args, d.Files, d.Task
}

// With is the definition under another ID, unless that is empty, and with more arguments. Another ID starts from its own defaults.
func (d Definition) With(id string, args map[string]any) Definition {
	if id != "" && id != d.ID {
		d.ID, d.Args, d.Files = id, nil, nil
	}
	if len(args) > 0 {
		merged := map[string]any{}
		maps.Copy(merged, d.Args)
		maps.Copy(merged, args)
		d.Args = merged
	}
	return d
}

// Equal reports whether two definitions, as envs.Make gives them, are of the same environment.
func (d Definition) Equal(other Definition) bool { return reflect.DeepEqual(d, other) }

// Motions names the clips, if there are any.
func (a Assets) Motions() (names []string) {
	if a.Task != nil {
		for _, clip := range a.Task.Clips {
			names = append(names, clip.Name)
		}
	}
	return names
}

// FilesHash tells apart models of one name, in eight hexadecimal digits. It is empty if there are no files.
func (a Assets) FilesHash() string {
	if len(a.Files) == 0 {
		return ""
	}
	text, _ := json.Marshal(a.Files) // they are bytes
	return fmt.Sprintf("%.4x", sha256.Sum256(text))
}

// Empty reports whether there is nothing to store.
func (a Assets) Empty() bool { return a.Task == nil && len(a.Files) == 0 }

// Encode returns a file of the assets alone, as a run's folder keeps it.
func (a Assets) Encode() []byte {
	f := newFile(assetsFormat)
	a.put(f)
	return f.Encode()
}

// DecodeAssets reads what Assets.Encode wrote.
func DecodeAssets(file []byte) (Assets, error) {
	f, err := safetensors.Decode(file)
	if err != nil {
		return Assets{}, err
	}
	if err := checkFormat(f, assetsFormat, "task"); err != nil {
		return Assets{}, err
	}
	r := &reader{File: f}
	a := r.assets()
	if err := cmp.Or(r.err, a.check()); err != nil {
		return Assets{}, err
	}
	return a, nil
}

func (a Assets) check() error {
	total := 0
	for _, data := range a.Files {
		total += len(data)
	}
	if total > MaxFileBytes {
		return fmt.Errorf("the environment's files are over the limit of %d MiB", MaxFileBytes>>20)
	}
	if a.Task == nil {
		return nil
	}
	return a.Task.Check()
}

func (a Assets) put(f safetensors.File) {
	putSince2(f, "env_files", a.Files)
	if a.Task != nil {
		a.Task.put(f)
	}
}

func (r *reader) assets() (a Assets) {
	r.unmarshal("env_files", &a.Files)
	if _, ok := r.Metadata["clips"]; ok {
		a.Task = r.task()
	}
	return a
}

// putSince2 stores a map that version 1 did not have. A file that has none stays of version 1, so that older releases open it.
func putSince2[T any](f safetensors.File, key string, values map[string]T) {
	if len(values) > 0 {
		text, _ := json.Marshal(values) // they came from JSON, or are bytes
		f.Metadata[key], f.Metadata["version"] = string(text), "2"
	}
}

func (r *reader) unmarshal(key string, into any) {
	if text, ok := r.Metadata[key]; ok {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			r.fail("the policy's %s: %v", key, err)
		}
	}
}
