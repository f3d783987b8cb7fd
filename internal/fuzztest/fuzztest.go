// Package fuzztest holds what the fuzz targets share. Go's fuzzer itself fails an input that panics or takes ten seconds.
package fuzztest

import (
	"archive/zip"
	"bytes"
	"maps"
	"runtime/metrics"
	"slices"
	"testing"
)

// perByte is how much a parser may allocate, in all, for each byte of its input.
const perByte = 4000

// Bounded runs read, and fails if it allocates more than allowance bytes beyond its share for the inputs.
func Bounded(t *testing.T, allowance uint64, read func(), inputs ...[]byte) {
	t.Helper()
	size := uint64(0)
	for _, input := range inputs {
		size += uint64(len(input))
	}
	before := allocated()
	read()
	if spent := allocated() - before; spent > allowance+perByte*size {
		t.Fatalf("%d bytes of input took %d MB", size, spent/1e6)
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// Zip returns a sound archive of the files, so that fuzzed content gets past its checksums.
func Zip(files map[string][]byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name}) // a buffer takes every write
		_, _ = w.Write(files[name])
	}
	_ = archive.Close()
	return file.Bytes()
}
