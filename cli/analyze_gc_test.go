package cli

import (
	"runtime/debug"
	"testing"
)

func TestTheCollectorRunsOftenOnlyForLargeLogs(t *testing.T) {
	progress, restore := paceCollector(func(string, int64, int64) {})
	defer restore()
	for _, step := range []struct {
		stage string
		total int64
		want  int
	}{{"reading", 1 << 20, 200}, {"reading", 100 << 20, 40}, {"scoring", 10, 40}} {
		progress(step.stage, 0, step.total)
		if got := debug.SetGCPercent(step.want); got != step.want {
			t.Errorf("%s %d: %d%%, want %d%%", step.stage, step.total, got, step.want)
		}
	}
}
