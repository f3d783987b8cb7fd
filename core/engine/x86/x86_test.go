package x86

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
)

func eachWidth(t *testing.T, test func(*testing.T, Width)) {
	for _, width := range []Width{AVX512, AVX2} {
		t.Run(string(width), func(t *testing.T) {
			if !slices.Contains(Widths(), width) {
				t.Skipf("needs hardware: %s", width)
			}
			test(t, width)
		})
	}
}

func TestNamedCasesMatchTheReference(t *testing.T) {
	eachWidth(t, func(t *testing.T, width Width) {
		cases := []conform.Case{
			conform.Operations(), conform.Records(), conform.Network([]int{1, 1}, 1),
			conform.Network([]int{4, 64, 64, 2}, 24), conform.Network([]int{35, 131, 17}, 3),
		}
		for _, c := range cases {
			if err := c.Check(Backend{width, 3}); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestRandomProgramsMatchTheReference(t *testing.T) {
	eachWidth(t, func(t *testing.T, width Width) {
		rapid.Check(t, func(t *rapid.T) {
			if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(Backend{width, 2}); err != nil {
				t.Fatal(err)
			}
		})
	})
}
