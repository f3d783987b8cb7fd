package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestHTMLReplacesOnlyItsOwnKindOfFile(t *testing.T) {
	page := maps.Clone(smallPage)
	page["shell.txt"] = &fstest.MapFile{Data: []byte("<!doctype html>\n<html lang=\"en\" data-file>\n")}
	withPage(t, page)
	dir := logFolder(t, "view.json", "{}", "index.html", "<!doctype html>\n<html>")
	before := folderContents(t, dir)
	for name := range before {
		if status, _, stderr := runAnalyze(t, sharedLogs(t), "--view", filepath.Join(dir, "view.json"), "--html", filepath.Join(dir, name)); status != 2 {
			t.Errorf("%s: status %d, %s", name, status, stderr)
		}
	}
	if !maps.Equal(before, folderContents(t, dir)) {
		t.Error("a file was changed")
	}
	for range 2 {
		if status, _, stderr := runAnalyze(t, sharedLogs(t), "--html", filepath.Join(dir, "page.html")); status != 0 {
			t.Errorf("status %d, %s", status, stderr)
		}
	}
}

func TestOutLeavesAnotherRunsResults(t *testing.T) {
	const log, result = "info/ppo_t0_s0_session_df_eval.csv", "ppo_t0_trial_metrics_scalar.json"
	const rows = "epi,t,wall_t,opt_step,frame,total_reward\n1,1,1,1,10,1\n2,1,2,2,20,3\n"
	run := logFolder(t, log, rows)
	for _, other := range []string{logFolder(t, result, "{}"), logFolder(t, log, rows, result, "{}", reportName, "")} {
		before := folderContents(t, other)
		if status, _, stderr := runAnalyze(t, run, "--out", other); status != 2 || !strings.Contains(stderr, "another run's result") || !maps.Equal(before, folderContents(t, other)) {
			t.Errorf("status %d, %s", status, stderr)
		}
	}
	out := filepath.Join(t.TempDir(), "paper", "figures")
	for range 2 {
		if status, _, stderr := runAnalyze(t, run, "--out", out); status != 0 {
			t.Errorf("status %d, %s", status, stderr)
		}
	}
	if _, err := os.Stat(filepath.Join(out, result)); err != nil {
		t.Error(err)
	}
	if status, _, stderr := runAnalyze(t, "no-such-logs", "--out", filepath.Join(out, result, "below")); status != 2 || !strings.Contains(stderr, "is a file") {
		t.Errorf("status %d, %s", status, stderr)
	}
}
