package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/protocol"
)

func writeLog(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	// A follower must never see half of it.
	staged := filepath.Join(t.TempDir(), "staged")
	if err := os.WriteFile(staged, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(staged, name); err != nil {
		t.Fatal(err)
	}
}

func lend(t *testing.T, paths ...string) protocol.ServedLogs {
	t.Helper()
	var host protocol.Host
	if err := lendLogs(t.Context(), &host, paths); err != nil {
		t.Fatal(err)
	}
	return host.Logs
}

func listAfter(t *testing.T, served protocol.ServedLogs, edition int) (*analysis.Logs, *analysis.RunList, int) {
	t.Helper()
	logs, edition, err := served.After(t.Context(), edition, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	list, err := logs.List(t.Context(), analysis.View{})
	if err != nil {
		t.Fatal(err)
	}
	return logs, list, edition
}

func TestServedLogsFollowTheirFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sweep")
	writeLog(t, filepath.Join(dir, "seed1", "progress.csv"), "step,return\n1,5\n2,6\n")
	served := lend(t, dir)
	first, list, edition := listAfter(t, served, 0)
	if len(list.Runs) != 1 || list.Runs[0].Name != "sweep/seed1" || list.Runs[0].Points != 2 {
		t.Fatalf("at first: %+v", list.Runs)
	}
	if again, _, _ := listAfter(t, served, 0); again != first {
		t.Error("a second client got a reading of its own")
	}
	writeLog(t, filepath.Join(dir, "seed1", "progress.csv"), "step,return\n1,5\n2,6\n3,7\n4,8")
	if _, list, edition = listAfter(t, served, edition); list.Runs[0].Points != 3 {
		t.Errorf("after growing: %+v", list.Runs)
	}
	writeLog(t, filepath.Join(dir, "seed2", "progress.csv"), "step,return\n1,4\n")
	if _, list, _ = listAfter(t, served, edition); len(list.Runs) != 2 {
		t.Errorf("after another run began: %+v", list.Runs)
	}
}

func TestServedLogsShowNothingOutsideTheirFolders(t *testing.T) {
	top := t.TempDir()
	a, b := filepath.Join(top, "a", "logs"), filepath.Join(top, "b", "logs")
	writeLog(t, filepath.Join(top, "outside", "progress.csv"), "step,return\n1,123456\n")
	writeLog(t, filepath.Join(a, "seed1", "progress.csv"), "step,return\n1,5\n")
	settings, _ := json.Marshal(map[string]any{"lr": 0.1, "out": a, "command": "train --resume=" + a})
	writeLog(t, filepath.Join(a, "seed1", "config.json"), string(settings))
	writeLog(t, filepath.Join(b, "seed1", "progress.csv"), "step,return\n1,6\n")
	for name, target := range map[string]string{"absolute": filepath.Join(top, "outside"), "relative.csv": "../../outside/progress.csv"} {
		if err := os.Symlink(target, filepath.Join(a, name)); err != nil {
			t.Fatal(err)
		}
	}
	served := lend(t, a, b, a)
	if names := served.Names(); !slices.Equal(names, []string{"logs", "logs (2)"}) {
		t.Errorf("names = %q", names)
	}
	logs, list, _ := listAfter(t, served, 0)
	report, err := logs.Report(t.Context(), analysis.View{Options: analysis.Options{Reps: 100, GroupBy: []string{"out"}}})
	if err != nil {
		t.Fatal(err)
	}
	sent, _ := json.Marshal([]any{list, report})
	if len(list.Runs) != 2 || strings.Contains(string(sent), top) || strings.Contains(string(sent), "123456") {
		t.Errorf("clients are sent %s", sent)
	}
	if list.Import.Summary != "2 runs read from 3 files, 2 skipped" {
		t.Errorf("the links are not reported: %+v", list.Import)
	}
}

func TestAMissingPathIsNotServed(t *testing.T) {
	var host protocol.Host
	if err := lendLogs(t.Context(), &host, []string{filepath.Join(t.TempDir(), "none")}); err == nil || host.Logs != nil {
		t.Errorf("err = %v", err)
	}
}
