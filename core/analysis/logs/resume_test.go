package logs_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// longLogs returns logs of each kind that can be read on, of about 200 KB.
func longLogs() files {
	var csv, long, lines strings.Builder
	records, values := []string{wandbStart("a")}, []float32{}
	csv.WriteString("step,return,note\n")
	long.WriteString("\ufeffseed;step;return\r\n")
	for i := range 5000 {
		fmt.Fprintf(&csv, "%d,%d.25,%s\n", i, i%97, []string{"a fairly long note on this row", "\"two\nlines\"", "too,many"}[max(0, i%1500-1497)])
		fmt.Fprintf(&long, "%d;%d;%d,12345678901234567890\r\n", i%2, i, i%97)
		fmt.Fprintf(&lines, "{\"step\": %d, \"return\": %d, \"k%d\": 1}\n", i, i%97, i/1000)
		records, values = append(records, wandbRow(i, "return", i%97)), append(values, float32(i%97))
	}
	return files{
		"a.csv": csv.String(), "marked.csv": long.String(), "long.csv": strings.TrimPrefix(long.String(), "\ufeff"), "a.jsonl": lines.String(),
		"run-a.wandb": wandbFile(records...), "events.out.tfevents.1": eventFile("return", values...),
	}
}

func follow(t testing.TB, name, content string, changed int, growing bool, cache *logs.Cache) *logs.Drop {
	tree, since := files{name: content}.fs(), time.Unix(1, 0)
	if tree[name].ModTime = time.Unix(int64(100+changed), 0); !growing {
		since = time.Unix(1e9, 0)
	}
	return readFS(t, tree, logs.Options{Following: since, Cache: cache})
}

func TestReadingOnGivesWhatReadingAfreshDoes(t *testing.T) {
	for name, whole := range longLogs() {
		random, cache := rand.New(rand.NewPCG(1, 2)), &logs.Cache{}
		earlier, described := &logs.Drop{}, ""
		for i, size := 0, 70_000; size < len(whole); i, size = i+1, size+1+random.IntN(1<<random.IntN(16)) {
			growing := random.IntN(4) > 0
			drop := follow(t, name, whole[:size], i, growing, cache)
			got := describe(drop)
			if want := describe(follow(t, name, whole[:size], i, growing, nil)); got != want {
				t.Fatalf("%s at %d bytes ends\n%s\nwant\n%s", name, size, got[len(got)-300:], want[len(want)-300:])
			}
			if describe(earlier) != described {
				t.Fatalf("%s at %d bytes changes an earlier reading", name, size)
			}
			earlier, described = drop, got
		}
	}
}

func TestOnlyWhatIsNewIsRead(t *testing.T) {
	for name, whole := range longLogs() {
		if name == "marked.csv" {
			continue // decoding changes its offsets, so it is read again
		}
		cache, middle := &logs.Cache{}, len(whole)/2
		follow(t, name, whole[:len(whole)-100], 0, true, cache)
		spoilt := whole[:middle] + strings.Repeat("?", 500) + whole[middle+500:]
		if describe(follow(t, name, spoilt, 1, true, cache)) != describe(follow(t, name, whole, 1, true, nil)) {
			t.Errorf("%s: its middle was read again", name)
		}
	}
}

func TestAFileThatWasWrittenAnewIsReadAnew(t *testing.T) {
	cache, first := &logs.Cache{}, longLogs()["a.csv"]
	follow(t, "a.csv", first, 0, true, cache)
	second := strings.ReplaceAll(first, ".25", ".75") + "5000,1,x\n"
	if describe(follow(t, "a.csv", second, 1, true, cache)) != describe(follow(t, "a.csv", second, 1, true, nil)) {
		t.Error("old rows were kept")
	}
}
