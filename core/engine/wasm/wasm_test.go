package wasm

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
)

func TestNamedCasesMatchTheReference(t *testing.T) {
	cases := []conform.Case{
		conform.Operations(), conform.Records(), conform.Network([]int{1, 1}, 1),
		conform.Network([]int{4, 64, 64, 2}, 24), conform.Network([]int{35, 131, 17}, 3),
	}
	for _, c := range cases {
		if err := c.Check(underTest); err != nil {
			t.Error(err)
		}
	}
}

func TestRandomProgramsMatchTheReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(underTest); err != nil {
			t.Fatal(err)
		}
	})
}
