package cli

import (
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/internal/fuzztest"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

// Each page's commands run in order in an empty folder. A file that a command reads and none has written is supplied, the
// work is cut short, and every server's address becomes that of the test's own.
func TestTheManualsCommandsRun(t *testing.T) {
	withPage(t, smallPage)
	for name, commands := range manual(t) {
		commands = slices.DeleteFunc(commands, func(d documented) bool { return !d.isOurs() || !d.runs })
		if len(commands) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			r := manualReader{T: t}
			for _, command := range commands {
				r.follow(command)
			}
		})
	}
}

type manualReader struct {
	*testing.T
	address string // of its server, once one is needed
}

func (r *manualReader) follow(command documented) {
	args := slices.Clone(command.words[1:])
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--nats") }) {
		r.Fatalf("%s needs a cluster, so it belongs in a console block", command.words)
	}
	r.supplyInputs(args)
	switch {
	case args[0] == "serve":
		_, stop := startServe(r.T, withFlag(withFlag(args[1:], "--addr", "127.0.0.1:0"), "--data", r.TempDir())...)
		stop()
		return
	case args[0] == "train" && slices.Contains(args, "--resume"):
		args = withFlag(args, "--frames", "1024")
	case args[0] == "train":
		args = withFlag(args, "--frames", "512")
	case args[0] == "eval":
		args = withFlag(withFlag(args, "--episodes", "4"), "--episode-length", "20")
	case args[0] == "analyze":
		args = withFlag(args, "--reps", "100")
	}
	if args[0] == "jobs" || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--server") }) {
		args = withFlag(withFlag(args, "--server", r.server()), "--token", must(url.Parse(r.server())).Query().Get("token"))
	}
	if printed := r.run(args...); command.into != "" {
		must(0, os.WriteFile(filepath.Base(command.into), []byte(printed), 0o600))
	}
}

func (r *manualReader) run(args ...string) string {
	status, stdout, stderr := call(r.T, args...)
	if status != 0 {
		r.Fatalf("%s: status %d: %s", args, status, stderr)
	}
	return stdout
}

func (r *manualReader) server() string {
	if r.address == "" {
		r.address, _ = startServe(r.T, "--addr", "127.0.0.1:0", "--data", r.TempDir())
	}
	return r.address
}

// withFlag gives a flag a value, in place of any that it has.
func withFlag(args []string, flag, value string) []string {
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag+"=") })
	if at := slices.Index(args, flag); at >= 0 {
		args = slices.Delete(args, at, at+2)
	}
	return append(args, flag, value)
}

// supplyInputs makes the files that args read. It puts a job's id in the place of the word that stands for one.
func (r *manualReader) supplyInputs(args []string) {
	call := must(parseOnly(args))
	for _, part := range call.Path {
		value := part.Positional
		if part.Flag != nil {
			value = part.Flag.Value
		}
		if value == nil {
			continue
		}
		names, _ := reflect.TypeAssert[[]string](value.Target)
		if name, is := reflect.TypeAssert[string](value.Target); is {
			names = []string{name}
		}
		for _, name := range names {
			if value.Name == "id" {
				args[slices.Index(args, name)] = r.job()
			} else if _, err := os.Stat(name); err != nil {
				r.supply(value.Name, filepath.Clean(name))
			}
		}
	}
}

// job leaves an evaluation on the server that has ended.
func (r *manualReader) job() string {
	id := strings.TrimSpace(r.run("eval", r.policy(), "--episodes", "4", "--server", r.server(), "--detach"))
	r.run("jobs", "wait", id, "--server", r.server())
	return id
}

func (r *manualReader) policy() string {
	run, _ := callJSON[trained](r.T, quick(r.TempDir(), "--frames", "256")...)
	return run.Sessions[0].Best
}

// supply makes a file, by the flag or argument that reads it and by its extension.
func (r *manualReader) supply(role, name string) {
	write := func(content []byte) {
		must(0, os.MkdirAll(filepath.Dir(name), 0o700))
		must(0, os.WriteFile(name, content, 0o600))
	}
	copyOf := func(path ...string) { write(must(os.ReadFile(filepath.Join(path...)))) }
	if !filepath.IsLocal(name) || name == "walk" || name == "backflip" {
		return
	}
	switch strings.TrimSuffix(role, "-or-dir") + " " + filepath.Ext(name) {
	case "path ", "policy ", "resume ":
		r.run(quick(name, "--frames", "512", "--sessions", "2")...)
	case "path .zip":
		copyOf(sharedtest.Root, "web/sample/sample.zip")
	case "policy .safetensors":
		copyOf(r.policy())
	case "policy .onnx":
		r.run("export", r.policy(), "--out", name)
	case "policy .zip":
		copyOf(sharedtest.Root, "core/policy/exchange/testdata/dqn.zip")
	case "preset-or-spec .json":
		write([]byte(r.run("spec", "ppo-cartpole")))
	case "joint-map .json":
		_, rest, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(sharedtest.Root, "docs/reference/motions.md")))), "```json")
		example, _, _ := strings.Cut(rest, "```")
		write([]byte(example))
	case "mask .npy":
		frames := must(npy.Parse(must(os.ReadFile(sharedtest.Path(r.T, "mimic/walk.npy"))))).Shape[0]
		write(npy.Encode([]int{frames}, slices.Repeat([]float32{1}, frames)))
	case "model .xml":
		write([]byte(lift))
	case "state .npy":
		write(npy.Encode([]int{1, 2}, make([]float32, 2)))
	case "control .npy":
		write(npy.Encode([]int{1, 3, 1}, make([]float32, 3)))
	case "view .json":
		write([]byte(`{"version": 1}`))
	case "baselines .csv":
		write([]byte("task,low,high\nCartPole-v1,22,500\nAcrobot-v1,-500,-80\n"))
	case "motion .bvh":
		copyOf(sharedtest.Path(r.T, "mimic/cmu/02_01.bvh"))
	case "motion .npz":
		write(fuzztest.Zip(map[string][]byte{
			"poses.npy": npy.Encode([]int{9, 72}, make([]float32, 9*72)), "trans.npy": npy.Encode([]int{9, 3}, make([]float32, 9*3)),
			"mocap_framerate.npy": npy.Encode(nil, []float32{30}),
		}))
	case "motion .txt":
		copyOf(sharedtest.Path(r.T, "mimic/deepmimic/humanoid3d_walk.txt"))
	case "motion .npy":
		copyOf(sharedtest.Path(r.T, "mimic/walk.npy"))
	}
}
