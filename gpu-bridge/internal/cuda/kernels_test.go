package cuda

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/internal/engine/conform"
)

// anyHardware ranges from a GPU that one block fills, with no shared memory to speak of, to an H100.
func anyHardware(t *rapid.T) hardware {
	h := h100.withUnits(rapid.SampledFrom([]int32{1, 2, 132}).Draw(t, "units"))
	h.threads = rapid.SampledFrom([]int32{1024, 64, 16}).Draw(t, "threads")
	h.groupBytes = rapid.SampledFrom([]int32{227 << 10, 4 << 10, 16}).Draw(t, "shared bytes")
	return h
}

func TestRandomPrograms(t *testing.T) {
	d := newDouble(t, h100)
	rapid.Check(t, func(t *rapid.T) {
		h := anyHardware(t)
		d.Reset(&h)
		if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(open(t, d.find()[0])); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRandomNetworks(t *testing.T) {
	d := newDouble(t, h100)
	rapid.Check(t, func(t *rapid.T) {
		h := anyHardware(t)
		d.Reset(&h)
		sizes := rapid.SliceOfN(rapid.IntRange(1, 70), 2, 3).Draw(t, "sizes")
		if err := conform.Network(sizes, rapid.IntRange(1, 9).Draw(t, "blocks")).Check(open(t, d.find()[0])); err != nil {
			t.Fatal(err)
		}
	})
}
