package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/share"
)

func withPage(t *testing.T, files fs.FS) {
	built := page
	page = files
	t.Cleanup(func() { page = built })
}

var smallPage = fstest.MapFS{
	"shell.txt": {Data: []byte("<!doctype html>\n")}, "worker.js": {Data: []byte("</script>")},
	"rollscope.wasmz": {Data: []byte{0, 1}}, "export.wasmz": {Data: []byte{2}},
}

var sharedInHTML = regexp.MustCompile(`<script type="text/plain" data-shared>([\w-]+)</script>\n$`)

func sharedLogs(t *testing.T) string {
	return logFolder(t, "ppo_seed1.csv", "step,reward\n1,1.5\n2,2.25\n3,7\n", "ppo_seed2.csv", "step,reward\n1,0\n2,3\n3,9.125\n")
}

type runSeries struct {
	Runs []struct {
		Seed   int
		Series []struct {
			X, Y  string
			Count int
			LastX float64 `json:"last_x"`
			MeanY float64 `json:"mean_y"`
		}
	}
}

// seriesIn analyses what an opened envelope holds.
func seriesIn(t *testing.T, opened share.Link) runSeries {
	t.Helper()
	series, _ := callJSON[runSeries](t, "analyze", logFolder(t, "shared.rollscope", string(opened.Payload)))
	return series
}

// The samples were made by the first release from sharedLogs, and must open for ever.
func TestHTMLFileAndSamplesHoldTheLogs(t *testing.T) {
	withPage(t, smallPage)
	path := filepath.Join(t.TempDir(), "figure.html")
	want, _ := callJSON[runSeries](t, "analyze", sharedLogs(t), "--html", path)
	written, sample := must(os.ReadFile(path)), must(os.ReadFile("testdata/figure1.html"))
	if got, want := sharedInHTML.ReplaceAll(written, nil), sharedInHTML.ReplaceAll(sample, nil); string(got) != string(want) {
		t.Errorf("the file starts with\n%s\nand the sample with\n%s", got, want)
	}
	for name, opened := range map[string]share.Link{
		"the file":         must(share.Decode(string(sharedInHTML.FindSubmatch(written)[1]))),
		"the sample file":  must(share.Decode(string(sharedInHTML.FindSubmatch(sample)[1]))),
		"the sample share": must(share.Open(must(os.ReadFile("testdata/share1.bin")))),
	} {
		if got := seriesIn(t, opened); len(got.Runs) != 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds %v, want %v", name, got, want)
		}
	}
}

func TestHTMLWithoutThePageIsRefusedAtOnce(t *testing.T) {
	withPage(t, nil)
	path := filepath.Join(t.TempDir(), "figure.html")
	status, stdout, stderr := runAnalyze(t, sharedLogs(t), "--html", path)
	if _, err := os.Stat(path); status != 1 || stdout != "" || !strings.Contains(stderr, "make build") || err == nil {
		t.Errorf("status %d, output %q, complaint %q, file %v", status, stdout, stderr, err)
	}
}
