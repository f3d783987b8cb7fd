package protocol

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train"
)

func TestOtherProgramsPoliciesAreFoundImportedAndExported(t *testing.T) {
	sample := func(name string) *fstest.MapFile {
		file, err := os.ReadFile("../policy/exchange/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return &fstest.MapFile{Data: file}
	}
	logs := &fstest.MapFile{Data: planned(t, "").ask("archive", `{}`, nil, new(struct{}))}
	folder := fstest.MapFS{
		"a/ppo.ZIP": sample("ppo.zip"), "a/ppo_vecnormalize.pkl": sample("ppo_vecnormalize.pkl"), "a/._ppo.zip": sample("ppo.zip"),
		"b/model": sample("dqn.zip"), "b/empty.onnx": {}, "gelu.zip": sample("gelu.zip"), "logs.zip": logs, "README": {},
	}
	p := connect(t, Host{Source: func(string) (fs.FS, error) { return folder, nil }})
	var found policiesResult
	p.ask("policies", `{}`, nil, &found)
	if want := []string{"a/ppo.ZIP", "b/empty.onnx", "b/model", "gelu.zip"}; !slices.Equal(found.Paths, want) {
		t.Errorf("found %q, want %q", found.Paths, want)
	}

	var read importResult
	ours := p.ask("import", `{"path":"a/ppo.ZIP","env":"Pendulum-v1"}`, nil, &read)
	actor, err := policy.Decode(ours)
	if err != nil || actor.Normaliser == nil || !strings.Contains(strings.Join(read.Notices, ""), "statistics that are named after it") {
		t.Fatalf("imported %+v: %v", read, err)
	}
	if want := fmt.Sprintf("%x", sha256.Sum256(folder["a/ppo.ZIP"].Data)); read.SHA256 != want {
		t.Errorf("the hash is %s, want %s", read.SHA256, want)
	}
	p.send(1, "import", `{"path":"gelu.zip"}`, nil)
	p.wantError(1, "GELU")

	folder["out.onnx"] = &fstest.MapFile{Data: p.ask("convert", `{"to":"onnx"}`, ours, new(struct{}))}
	back, err := policy.Decode(p.ask("import", `{"path":"out.onnx"}`, nil, &read))
	if err != nil || back.Env != actor.Env || !slices.Equal(back.Layers[0].Weights, actor.Layers[0].Weights) {
		t.Errorf("the exported policy came back as %+v: %v", read, err)
	}
}

func TestAConvertedPolicyCarriesTheTask(t *testing.T) {
	p, _, walk := walking(t, nil)
	flip, err := train.Shipped("backflip")
	if err != nil {
		t.Fatal(err)
	}
	file := walk.Encode()
	got := p.ask("convert", fmt.Sprintf(`{"to":"safetensors","task_at":%d}`, len(file)), append(file, flip.Definition().Encode()...), new(struct{}))
	if walk.Task = flip.Task; !bytes.Equal(got, walk.Encode()) {
		t.Error("it is not the walk's network with the backflip's task")
	}
}
