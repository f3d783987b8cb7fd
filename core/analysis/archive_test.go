package analysis

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
)

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

func (f files) zipped() string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, _ := w.Create(name)
		_, _ = member.Write([]byte(f[name]))
	}
	_ = w.Close()
	return out.String()
}

func TestArchivesGiveWhatTheirFolderGives(t *testing.T) {
	for _, name := range []string{"logs/sb3/ppo-cartpole-all-outputs", "logs/rlkit/robosuite-door", "logs/baselines/procgen-ppo", "slm-lab/v4.1-search"} {
		folder, compressed, beside := sharedCase(t, name, nil), files{}, files{}
		for file, content := range folder {
			compressed[file+".gz"], beside["x/"+file] = gzipped(content), content
		}
		beside["x.zip"] = folder.zipped()
		want := folder.analyze(t, quick)
		for how, drop := range map[string]files{
			"zip": {"x.zip": beside["x.zip"]}, "gzip": compressed, "gzip in zip": {"x": compressed.zipped()},
			"zip in zip": {"y.zip": files{"x.zip": beside["x.zip"], "__MACOSX/._x.zip": "\x00\x05"}.zipped()}, "zip beside its folder": beside,
		} {
			got := drop.analyze(t, quick)
			if describe(got) != describe(want) || len(got.Warnings) != len(want.Warnings) || !reflect.DeepEqual(got.Trials, want.Trials) {
				t.Errorf("%s as %s: groups %s, want %s; warnings: %+v", name, how, groups(got), groups(want), got.Warnings)
			}
		}
	}
}

func TestBadFilesAreNamedAndTheRestIsRead(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: zip.Deflate, UncompressedSize64: 5 << 30})
	_ = w.Close()
	inner := files{"a.csv": twoRows}.zipped()
	for name, c := range map[string][2]string{
		"notes.txt":    {"Try a larger batch.\nAsk about the seeds.\n", "notes.txt:0: skipped: it is not a log"},
		"photo.png":    {"\x89PNG\r\n\x1a\n\x00\x00", "not a log"},
		"data.bin":     {"\x01\x00\x02\xff", "binary data"},
		"params":       {"\x80\x04\x95cos\nsystem\n", "never loaded"},
		"run":          {":W&B\xe1\xbe\x00", "nothing was logged"},
		"book.xlsx":    {files{"xl/workbook.xml": ""}.zipped(), "save the sheet as CSV"},
		"export.csv":   {"Name,State,Created,lr\na,finished,2024-01-01,0.1\n", "runs table"},
		"cut.zip":      {inner[:len(inner)/2], "cut or damaged"},
		"deep.zip":     {files{"b.zip": files{"c.zip": inner}.zipped()}.zipped(), "deep.zip/b.zip/c.zip:0: skipped: archives may nest only one deep"},
		"bomb.zip":     {bomb.String(), "limit of 4 GB"},
		"large.csv":    {twoRows + strings.Repeat("3,4\n", 300), "larger than the limit of 1000 bytes"},
		"large.csv.gz": {gzipped(twoRows + strings.Repeat("3,4\n", 300)), "expands past the limit of 1000 bytes"},
		"deep.json":    {strings.Repeat("[", 101) + strings.Repeat("]", 101), "limit of 100 levels"},
		"config.json":  {"{\n\"a\": 1,\n\n\"b\" 2}", "config.json:4: skipped: it is not valid JSON"},
		"nan.jsonl":    {"{\"return\": NaN}\n{\"return\": null}\n", "nan.jsonl:0: skipped: it holds no data"},
		"bare.jsonl":   {"{}\n{}\n", "bare.jsonl:0: skipped: it holds no data"},
		"evals.npz":    {files{"timesteps.npy": npy("<i8", "1,", 8), "results.npy": npy("|O", "1,", 8)}.zipped(), "pickle"},
		"cut.npz":      {files{"timesteps.npy": npy("<i8", "1,", 8), "results.npy": npy("<f4", "1, 99999999999", 8)}.zipped(), "not a whole NumPy array"},
	} {
		r := files{"seed1.csv": twoRows, name: c[0]}.analyzeWith(t, LoadOptions{MaxFileBytes: 1000}, quick)
		if checkWarnings(t, r, c[1]); len(r.Runs) != 1 || !strings.HasSuffix(r.Import.Summary, ", 1 skipped") {
			t.Errorf("%s: %s", name, r.Import.Summary)
		}
	}
}

func npy(descr, shape string, size int) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + strings.Repeat("\x00", size)
}

func TestTooManyFilesAreRefusedAtOnce(t *testing.T) {
	many := files{}
	for i := range 50_001 {
		many[fmt.Sprint(i)] = ""
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name := range many {
		_, _ = w.CreateRaw(&zip.FileHeader{Name: name})
	}
	_ = w.Close()
	if _, err := Load(t.Context(), []Source{{FS: files{"a.zip": archive.String()}.fs()}}, LoadOptions{}); err == nil || !strings.Contains(err.Error(), "50,000") {
		t.Errorf("error = %v", err)
	}
}

func TestACutGzipFileKeepsItsWholeLines(t *testing.T) {
	text := "step,return\n"
	for i := range 3000 {
		text += fmt.Sprintf("%d,%d\n", i, 1000+i*i%977)
	}
	whole := gzipped(text)
	r := files{"a.csv.gz": whole[:len(whole)/2]}.analyze(t, quick)
	points := only(t, r).Returns.Points
	if checkWarnings(t, r, "cut short"); len(points.X) < 500 || slices.Min(points.Y) < 1000 || r.Import.Files[0].Status != "cut short" {
		t.Errorf("%d points from %v, %+v", len(points.X), slices.Min(points.Y), r.Import)
	}
}

// Whatever happens to one file, the analysis ends without a panic, with a report that can be saved and drawn.
func TestNoDamageStopsTheAnalysis(t *testing.T) {
	cases := collect.Map([]string{
		"logs/sb3/ppo-cartpole-all-outputs", "logs/rllib/old-stack-pong", "logs/wandb/chart-groups-constructed", "logs/plain/wide-constructed",
		"logs/spinningup/ppo", "logs/tfevents/tag-dialects", "slm-lab/v3.2-ckpt-eval", "slm-lab/v5-train", "slm-lab/v3.1-train",
		"awkward/one-task-five-seeds", "awkward/return-only-in-result-json", "awkward/wandb-min-max-copies", "awkward/monitor-fused-rows",
	}, func(name string) files { return sharedCase(t, name, nil) })
	junk := rapid.SampledFrom([]string{"", "\x00", "\n", ",", "\"", "-", "e999", "nan", ";", "#", "{", "\xff", "\r", "1e308", ",,\n"})
	rapid.Check(t, func(rt *rapid.T) {
		drop := maps.Clone(rapid.SampledFrom(cases).Draw(rt, "case"))
		for range rapid.IntRange(1, 4).Draw(rt, "injuries") {
			name := rapid.SampledFrom(slices.Sorted(maps.Keys(drop))).Draw(rt, "file")
			content := drop[name]
			from := rapid.IntRange(0, len(content)).Draw(rt, "from")
			drop[name] = content[:from] + junk.Draw(rt, "junk") + content[rapid.IntRange(from, len(content)).Draw(rt, "to"):]
		}
		r := drop.analyze(t, Options{Reps: 100, Score: rapid.SampledFrom([]string{"final", "best", "auc"}).Draw(rt, "score")})
		if _, err := r.Outputs(); err != nil || len(r.Import.Files) < len(drop) {
			rt.Fatalf("%v; %d of %d files are accounted for", err, len(r.Import.Files), len(drop))
		}
		for output := range r.LabOutputs() {
			if len(output.Data)+len(output.Figures) == 0 {
				rt.Fatalf("%s is empty", output.Name)
			}
		}
	})
}
