package mjcf

import (
	"bytes"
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
