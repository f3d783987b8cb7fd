package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// seeds writes runs/ALGORITHM_seedN.csv, in which each seed's returns are ten times its number.
func seeds(t *testing.T) string {
	t.Helper()
	var files []string
	for _, algorithm := range []string{"ppo", "dqn"} {
		for seed := 1; seed <= 3; seed++ {
			files = append(files, fmt.Sprintf("runs/%s_seed%d.csv", algorithm, seed), fmt.Sprintf("step,return\n0,%d\n1000,%[1]d\n2000,%[1]d\n", 10*seed))
		}
	}
	return filepath.Join(logFolder(t, files...), "runs")
}

func viewFile(t *testing.T, text string) string {
	t.Helper()
	return filepath.Join(logFolder(t, "view.json", text), "view.json")
}

func analyzeOut(t *testing.T, args ...string) (files map[string]string, stderr string) {
	t.Helper()
	out := t.TempDir()
	status, _, stderr := runAnalyze(t, append(args, "--out", out)...)
	if status != 0 {
		t.Fatalf("status %d\n%s", status, stderr)
	}
	return folderContents(t, out), stderr
}

func TestAViewRebuildsItsFiguresAndTablesAnywhere(t *testing.T) {
	view := viewFile(t, `{"version": 1, "reps": 200, "excluded": {"runs/ppo_seed3.csv": "wrong build"}, "names": {"dqn": "実験"},
		"titles": {"curves:(return)": {"y": "Score"}}, "export": {"width": 3.25, "dpi": 72}}`)
	files, stderr := analyzeOut(t, seeds(t), "--view", view)
	for name, wants := range map[string][]string{
		"rollscope_figure_curves_return.svg": {`width="234pt"`, ">Score<", ">ppo (n = 2)<", ">実験 (n = 3)<"},
		"rollscope_table_scores.csv":         {"\nppo,15", "\n実験,20"},
		"rollscope_captions.txt":             {"5 of 6 runs", "ppo_seed3.csv (wrong build)", "bootstrap seed", "SHA-256 of the inputs"},
	} {
		for _, want := range wants {
			if !strings.Contains(files[name], want) {
				t.Errorf("%s lacks %q:\n%.2000s", name, want, files[name])
			}
		}
	}
	if strings.Contains(files["rollscope_scores.csv"], "ppo_seed3") || !strings.Contains(stderr, "lacks “実験”") {
		t.Errorf("%s\n%s", files["rollscope_scores.csv"], stderr)
	}
	if again, _ := analyzeOut(t, seeds(t), "--view", view); !maps.Equal(files, again) {
		t.Error("the same logs in another folder gave other files")
	}
}

func TestAFlagOverridesTheViewAndKeepsTheRest(t *testing.T) {
	logs := seeds(t)
	overridden, _ := analyzeOut(t, logs, "--view", viewFile(t, `{"reps": 200, "score": "auc", "filter": "ppo", "export": {"dpi": 72}}`), "--score", "best")
	if saved, _ := analyzeOut(t, logs, "--view", viewFile(t, `{"reps": 200, "score": "best", "filter": "ppo", "export": {"dpi": 72}}`)); !maps.Equal(overridden, saved) {
		t.Errorf("%s\nwant\n%s", overridden["rollscope_captions.txt"], saved["rollscope_captions.txt"])
	}
}

func TestResultsBesideTheLogsAreNotReadAsLogs(t *testing.T) {
	logs := seeds(t)
	parent := filepath.Dir(logs)
	if status, _, stderr := runAnalyze(t, logs, "--reps", "200", "--out", filepath.Join(parent, "paper")); status != 0 {
		t.Fatal(stderr)
	}
	if _, stdout, stderr := runAnalyze(t, parent, "--reps", "200"); !strings.HasPrefix(stdout, "6 runs read") || strings.Contains(stderr, "rollscope_") {
		t.Errorf("%s\n%s", stdout, stderr)
	}
}

func TestABadViewIsAWrongCall(t *testing.T) {
	logs := seeds(t)
	for text, says := range map[string]string{
		`{"export": {"width": 100}}`: "from 1.5 to 20 inches", `{"version": 99}`: "newer release", `{"smothing": 1}`: "smothing", "step,return": "not a saved view",
	} {
		if status, _, stderr := runAnalyze(t, logs, "--view", viewFile(t, text)); status != 2 || !strings.Contains(stderr, says) {
			t.Errorf("%s: status %d\n%s", text, status, stderr)
		}
	}
	if status, _, stderr := runAnalyze(t, logs, "--html", filepath.Join(logs, "a.html")); status != 2 || !strings.Contains(stderr, "never changed") {
		t.Errorf("status %d\n%s", status, stderr)
	}
}

func TestAViewThatLeavesNoRunIsBlamed(t *testing.T) {
	logs := seeds(t)
	for text, says := range map[string]string{`{"filter": "sac"}`: `filter "sac" of `, `{"only": [""]}`: "unticked"} {
		if status, _, stderr := runAnalyze(t, logs, "--view", viewFile(t, text)); status != 1 || !strings.Contains(stderr, says) {
			t.Errorf("%s: status %d\n%s", text, status, stderr)
		}
	}
}
