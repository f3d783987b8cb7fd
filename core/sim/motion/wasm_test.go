package motion

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// digest hashes what reading and writing each format gives.
func digest(t *testing.T) string {
	heap := plainExport()
	heap.bonesAlongY = true
	hash := sha256.New()
	for _, file := range [][]byte{
		shared(t, "deepmimic/humanoid3d_spinkick.txt"), shared(t, "backflip.npy"), shared(t, "cmu/02_01.bvh"),
		shared(t, "cmu/01_01_first300.bvh"), heap.file(walk().Frames), walk().BVH(humanoid),
	} {
		clip := read(t, file)
		fmt.Fprintf(hash, "%x %x %x %x %x", clip.NPY(), clip.BVH(humanoid), clip.Cycle, clip.Travel, clip.Eased)
	}
	return fmt.Sprintf("digest %x", hash.Sum(nil))
}

func TestNativeAndWebAssemblyGiveTheSameBits(t *testing.T) {
	want := digest(t)
	if t.Log(want); runtime.GOOS == "js" {
		return
	}
	if runtime.GOARCH != "amd64" {
		t.Skip("needs hardware: amd64, since Go fuses multiplications and additions elsewhere")
	}
	module := filepath.Join(t.TempDir(), "motion.wasm")
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", module)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec_node.js"), module, "-test.v", "-test.run", t.Name())
	node.Env = []string{} // the module has little room for an environment
	if out, err := node.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
		t.Errorf("want %s, got error %v and\n%s", want, err, out)
	}
}
