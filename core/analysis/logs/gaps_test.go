package logs_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Empty cells can leave a run, a metric or a whole column without a single value.
func TestATableWithGapsAnywhereIsReadOrRefused(t *testing.T) {
	names := []string{"env", "algo", "seed", "run", "step", "episode", "time", "return", "metric", "value", "loss", "lr"}
	cell := rapid.SampledFrom([]string{"", "", "", "1", "2", "3", "0", "nan", "inf", "A", "B", "return"})
	rapid.Check(t, func(r *rapid.T) {
		drop := files{}
		for _, name := range []string{"a/progress.csv", "b/progress.csv"}[:rapid.IntRange(1, 2).Draw(r, "files")] {
			header := rapid.SliceOfNDistinct(rapid.SampledFrom(names), 2, 6, rapid.ID).Draw(r, "header")
			drop[name] = strings.Join(header, ",") + "\n"
			for _, row := range rapid.SliceOfN(rapid.SliceOfN(cell, len(header), len(header)), 1, 8).Draw(r, "rows") {
				drop[name] += strings.Join(row, ",") + "\n"
			}
		}
		fuzzDrop(t, drop, nil)
	})
}
