package mjcf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math"
	"os/exec"
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

// Go fuses a product with a sum on arm64 unless the product is converted, and package math has other code for each processor.
func TestArithmeticIsTheSameOnEveryProcessor(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(build.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !bytes.Contains(listing, []byte("FMULD")) {
		t.Fatalf("%v: %.500s", err, listing)
	}
	for _, line := range regexp.MustCompile(`.*\tFN?M(ADD|SUB)[SD]\t.*`).FindAll(listing, -1) {
		t.Errorf("%s", line)
	}
	for _, call := range regexp.MustCompile(`\tCALL\tmath\.(\w+)`).FindAllSubmatch(listing, -1) {
		if name := string(call[1]); name != "remainder" {
			t.Errorf("math.%s is not known to be exact", name)
		}
	}
}

// Episodes are replayed from their seeds, so a model's numbers may not move by a bit.
func TestBuiltinModelsKeepTheirBits(t *testing.T) {
	hash := sha256.New()
	for _, name := range must(fs.Glob(Builtin, "*.xml")) {
		m := must(Load(Builtin, name))
		for _, b := range m.Bodies {
			fmt.Fprintln(hash, b.Pos, b.Quat, b.Ipos, b.Iquat, b.Mass, b.Inertia, b.Invweight0)
		}
		for _, g := range m.Geoms {
			fmt.Fprintln(hash, g.Pos, g.Quat, g.Size)
		}
		for _, d := range m.Dofs {
			fmt.Fprintln(hash, d.Invweight0)
		}
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != "c619fea4cb13184c" {
		t.Errorf("the hash is %s", got)
	}
}

func TestWhatIsNearlyZeroOrOneIsExactlySo(t *testing.T) {
	m := must(loadText(inModel(inWorld(`<frame euler="0 90 0"><body pos="1 0 1e-10" euler="0 90 0"/></frame>`))))
	if body := m.Bodies[3]; body.Pos != (vec{0, 0, -1}) || body.Quat != (quat{0, 0, 1, 0}) {
		t.Errorf("got %v and %v", body.Pos, body.Quat)
	}
}

func TestSincosAgreesWithPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		angle := rapid.Float64Range(-20, 20).Draw(t, "angle")
		sin, cos := sincos(angle)
		if math.Hypot(sin-math.Sin(angle), cos-math.Cos(angle)) > 2e-15 {
			t.Fatalf("got %v and %v", sin, cos)
		}
	})
}

func BenchmarkLoadHumanoid(b *testing.B) {
	for b.Loop() {
		must(Load(shared, "gymnasium/humanoid.xml"))
	}
}
