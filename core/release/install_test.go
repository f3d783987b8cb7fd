package release

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/internal/device/check"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s", program)
		}
	}
}

// A shell runs commands in a folder outside the checkout.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T) shell { return shell{T: t, dir: t.TempDir()} }

func (s shell) command(words ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), words[0], words[1:]...)
	command.Dir, command.Stderr = s.dir, s.Output()
	command.Env = append(command.Environ(), s.env...)
	return command
}

func (s shell) run(words ...string) string {
	s.Helper()
	printed, err := s.command(words...).Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s", words, err, printed)
	}
	return string(printed)
}

func (s shell) file(name string) []byte { return must(os.ReadFile(filepath.Join(s.dir, name))) }

// checksums lists the archives that were built: this system's for the tests, and all of them for a release.
func checksums(t *testing.T) []byte {
	sums, err := os.ReadFile(filepath.Join(sharedtest.Root, "dist", "SHA256SUMS"))
	if err != nil {
		t.Skip("needs the archives: run make dist")
	}
	return sums
}

// unpack opens a target's archive, which must have its checksum, and returns the binary.
func unpack(t *testing.T, target string) string {
	s, name := newShell(t), "rollscope-"+number+"-"+target
	archive, binary, tool := name+".tar.gz", "rollscope", []string{"tar", "-xzf"}
	if strings.HasPrefix(target, "windows") {
		archive, binary, tool = name+".zip", "rollscope.exe", []string{"unzip", "-q"}
	}
	sums := checksums(t)
	if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read("dist/"+archive))), archive); !bytes.Contains(sums, []byte(line)) {
		t.Fatalf("SHA256SUMS lacks %s", line)
	}
	need(t, tool[0])
	s.run(append(tool, filepath.Join(sharedtest.Root, "dist", archive))...)
	return filepath.Join(s.dir, name, binary)
}

// The modules that need a notice are read from the binary itself, and not in the way that the notices were made.
func TestEachArchiveHasItsBinaryAndTheNoticesOfAllThatIsLinked(t *testing.T) {
	archives := regexp.MustCompile(`(\w+-\w+)\.(?:zip|tar\.gz)\n`).FindAllSubmatch(checksums(t), -1)
	if len(archives) == 0 {
		t.Fatal("SHA256SUMS names no archive")
	}
	for _, archive := range archives {
		target := string(archive[1])
		t.Run(target, func(t *testing.T) {
			binary := unpack(t, target)
			info, notices := must(buildinfo.ReadFile(binary)), string(must(os.ReadFile(filepath.Join(filepath.Dir(binary), "NOTICES.txt"))))
			system, processor, _ := strings.Cut(target, "-")
			for _, setting := range []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0", "-tags=page"} {
				if !strings.Contains(info.String(), "\t"+setting+"\n") {
					t.Errorf("it was not built with %s", setting)
				}
			}
			wanted := []string{info.GoVersion, "\necharts ", "\nzrender ", "\npreact ", "\nthree ", "SIL OPEN FONT LICENSE", "DeepMimic"}
			for _, module := range info.Deps {
				wanted = append(wanted, module.Path+" "+module.Version)
			}
			for _, text := range wanted {
				if !strings.Contains(notices, text) {
					t.Errorf("the notices lack %q", text)
				}
			}
		})
	}
}

func TestArm64GivesTheBitsOfAmd64(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs hardware: Linux on amd64")
	}
	const sysroot = "/usr/aarch64-linux-gnu"
	if _, err := os.Stat(sysroot + "/lib/libc.so.6"); err != nil {
		t.Skip("needs Debian's libc6-arm64-cross")
	}
	need(t, "qemu-aarch64")
	build := shell{T: t, dir: sharedtest.Root, env: []string{"GOARCH=arm64", "CGO_ENABLED=0"}}
	binary := filepath.Join(t.TempDir(), "rollscope")
	build.run("go", "build", "-trimpath", "-o", binary, "./cmd/rollscope")
	native, emulated := []string{unpack(t, "linux-amd64")}, []string{"qemu-aarch64", "-L", sysroot, binary}
	same := func(t *testing.T, outcome func(s shell, rollscope []string) string) {
		if want, got := outcome(newShell(t), native), outcome(newShell(t), emulated); got != want {
			t.Errorf("arm64 gives\n%s\nand amd64\n%s", got, want)
		}
	}

	// The back end is named, so that auto cannot fall back. These take in both kinds of action, both kinds of memory and the running normalisers.
	for preset, flags := range map[string]string{
		"ppo-pendulum": "--frames 4096", "dqn-cartpole": "--frames 1500", "sac-pendulum": "--frames 1200",
	} {
		t.Run(preset, func(t *testing.T) {
			same(t, func(s shell, rollscope []string) string {
				s.run(slices.Concat(rollscope, strings.Fields("train "+preset+" --backend cpu --sessions 1 --out run --set agent.net.hid_layers=[16,16] "+flags))...)
				last := must(filepath.Glob(filepath.Join(s.dir, "run/model/*/params.safetensors")))[0]
				return fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(last)))) + returns(s, rollscope, 64, last, "--stochastic")
			})
		})
	}
	// The versions of a task share its physics.
	families := map[string]string{}
	for _, id := range envs.IDs() {
		families[strings.Split(id, "-v")[0]] = id
	}
	delete(families, "Mimic")
	for _, id := range families {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "policy.safetensors")
			must(0, os.WriteFile(file, must(check.RandomPolicy(id, []int{8}, "tanh")).Encode(), 0o600))
			same(t, func(s shell, rollscope []string) string {
				return returns(s, rollscope, 16, file, "--stochastic", "--episode-length", "12")
			})
		})
	}
	t.Run("the humanoid", func(t *testing.T) {
		same(t, func(s shell, rollscope []string) string {
			return returns(s, rollscope, 4, "backflip", "--stochastic", "--episode-length", "20")
		})
	})
}

// returns evaluates a policy. Each return is printed with the digits that tell it from every other number.
func returns(s shell, rollscope []string, episodes int, args ...string) string {
	var printed struct {
		Results []struct{ Returns []json.Number }
	}
	flags := []string{"--episodes", fmt.Sprint(episodes), "--per-episode", "--json", "--backend", "cpu"}
	must(0, json.Unmarshal([]byte(s.run(slices.Concat(rollscope, []string{"eval"}, args, flags)...)), &printed))
	if best := printed.Results[0].Returns; len(best) != episodes {
		s.Fatalf("%d episodes gave %v", episodes, best)
	}
	return fmt.Sprint(printed.Results[0].Returns)
}

// doTheThreeJobs makes a paper's figure, picks a checkpoint through a server and, if the page is inside, fetches the lessons.
func doTheThreeJobs(t *testing.T, rollscope string, hasPage bool) {
	s := newShell(t)
	s.env = []string{"PATH=", "HOME=" + s.dir, "XDG_CONFIG_HOME=" + s.dir}
	if version := s.run(rollscope, "--version"); !strings.HasPrefix(version, "rollscope "+number) || strings.Contains(version, "without the page") == hasPage {
		t.Errorf("its version is %s", version)
	}
	s.run(rollscope, "train", "ppo-cartpole", "--sessions", "2", "--frames", "20000", "--snapshot-mode", "all", "--out", "run")
	s.run(rollscope, "analyze", "run", "--out", "figures")
	if pdf := s.file("figures/rollscope_figure_curves_return.pdf"); !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Error("the figure is no PDF")
	}

	server := s.command(rollscope, "serve", "--addr", "127.0.0.1:0", "--no-open")
	greeting := bufio.NewReader(must(server.StdoutPipe()))
	must(0, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test kills it
	address := regexp.MustCompile(`http://[^/\s]+`).FindString(must(greeting.ReadString('\n')))
	if here, there := returns(s, []string{rollscope}, 50, "run"), returns(s, []string{rollscope}, 50, "run", "--server", address); here != there {
		t.Errorf("the best checkpoint scores %s on the server and %s without it", there, here)
	}
	if !hasPage {
		return
	}

	s.run(rollscope, "analyze", "run", "--html", "page.html")
	if !bytes.Contains(s.file("page.html"), []byte("SIL OPEN FONT LICENSE")) {
		t.Error("the HTML file lacks the notices")
	}
	for _, name := range []string{"", "main.js", "rollscope.wasmz", "export.wasmz", "learn.html", "learn.js", "lessons.wasmz", "notices.txt"} {
		response, err := http.Get(address + "/" + name)
		must(0, err)
		if body := must(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK || len(body) < 500 {
			t.Errorf("/%s: %s, %d bytes", name, response.Status, len(body))
		}
		must(0, response.Body.Close())
	}
}

func TestAnArchiveDoesTheThreeJobs(t *testing.T) {
	doTheThreeJobs(t, unpack(t, runtime.GOOS+"-"+runtime.GOARCH), true)
}

// publish commits the working tree to a new repository, as the release, and returns its URL.
func publish(t *testing.T) string {
	need(t, "git")
	s := newShell(t)
	s.env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_DIR=" + s.dir, "GIT_WORK_TREE=" + sharedtest.Root}
	url := "file://" + s.dir
	s.dir = sharedtest.Root
	s.run("git", "init", "-q", "-b", "main")
	s.run("git", "add", "-A")
	s.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "-m", "Release")
	s.run("git", "tag", "v"+number)
	s.run("git", "config", "--unset", "core.worktree")
	return url
}

func TestACloneInstallsAndDoesTheThreeJobs(t *testing.T) {
	need(t, "make", "npm")
	s, staged := newShell(t), t.TempDir()
	s.env = []string{"MAKEFLAGS=", "npm_config_prefer_offline=true"}
	place := []string{"DESTDIR=" + filepath.Join(staged, "a stage"), "PREFIX=/opt/lab"}
	s.run("git", "clone", "-q", publish(t), "clone")
	s.run(append([]string{"make", "-C", "clone", "install"}, place...)...)

	// The installation must stand without the clone.
	must(0, os.Rename(filepath.Join(s.dir, "clone"), filepath.Join(s.dir, "moved")))
	doTheThreeJobs(t, filepath.Join(staged, "a stage/opt/lab/bin/rollscope"), true)

	s.run(append([]string{"make", "-C", "moved", "uninstall"}, place...)...)
	must(0, filepath.WalkDir(staged, func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			t.Errorf("make uninstall left %s", name)
		}
		return err
	}))
}

// Go fetches the module from the repository, and its dependencies from the user's cache, which it leaves as it is.
func TestGoInstallGivesTheCommandLine(t *testing.T) {
	s := newShell(t)
	downloads := filepath.Join(strings.TrimSpace(s.run("go", "env", "GOMODCACHE")), "cache", "download")
	s.env = []string{
		"GOBIN=" + s.dir, "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
		"GOPROXY=file://" + downloads, "GOSUMDB=off", "GOPRIVATE=" + module, "GONOPROXY=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + publish(t) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}
	s.run("go", "install", module+"/cmd/rollscope@v"+number)
	doTheThreeJobs(t, filepath.Join(s.dir, "rollscope"), false)
}
