package cli

import (
	"bytes"
	"encoding/json"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/internal/sharedtest"
	"github.com/rollscope/rollscope/server/jobs"
)

func runAnalyze(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, err bytes.Buffer
	status = run(t.Context(), append([]string{"analyze"}, args...), console{&out, &err})
	return status, out.String(), err.String()
}

// logFolder writes files, given as names and contents in turn, to a new folder.
func logFolder(t *testing.T, namesAndContents ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		if err := writeInFolder(filepath.Join(dir, namesAndContents[i]), []byte(namesAndContents[i+1])); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func folderContents(t *testing.T, dir string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		contents[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestAnalyzePrintsResultsAndWarningsApart(t *testing.T) {
	dir := logFolder(t, "ppo_1.csv", "step,return\n1,2\n2,4\n3", "ppo_2.csv", "step,return\n1,3\n2,8\n", "\x1b[2J.txt", "hello")
	status, stdout, stderr := runAnalyze(t, dir)
	if status != 0 || !strings.Contains(stdout, "2 runs read from 2 files, 1 cut short, 1 skipped") || !strings.Contains(stdout, "6 [4, 8]") ||
		!strings.Contains(stderr, "warning: ppo_1.csv:4: the last line is incomplete") || strings.Contains(stderr, "\x1b") {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
	_, stdout, _ = runAnalyze(t, filepath.Join(dir, "ppo_1.csv"), filepath.Join(dir, "ppo_2.csv"), filepath.Join(dir, "ppo_2.csv"), "--json", "--budget", "1")
	var report analysis.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || len(report.Runs) != 2 || report.Aggregates["ppo"].Mean.Point != 2.5 {
		t.Errorf("%v\n%s", err, stdout)
	}
}

func TestAnalyzeExitStatus(t *testing.T) {
	good, bad := logFolder(t, "a.csv", "step,return\n1,2\n"), logFolder(t, "a.csv", "nothing to see")
	for _, c := range []struct {
		status int
		says   string
		args   []string
	}{
		{0, "missing: skipped: it cannot be read", []string{good, filepath.Join(good, "missing")}},
		{1, "a.csv: skipped: it is not a log", []string{bad}},
		{1, "no run was found", []string{t.TempDir()}},
		{1, "cannot be read", []string{filepath.Join(good, "missing")}},
		{2, "expected", nil},
		{2, "final", []string{good, "--score", "last"}},
		{2, "point", []string{good, "--decimal", "dot"}},
		{2, "--baselines", []string{good, "--baselines", filepath.Join(good, "missing")}},
		{2, "not a number", []string{good, "--lab-baseline", "CartPole-v1=low"}},
		{2, "never changed", []string{good, "--out", filepath.Join(good, "results")}},
	} {
		if status, _, stderr := runAnalyze(t, c.args...); status != c.status || !strings.Contains(stderr, c.says) {
			t.Errorf("%q: status %d, want %d and %q\n%s", c.args, status, c.status, c.says, stderr)
		}
	}
}

func TestAnalyzeFollowsLinksButNotInCircles(t *testing.T) {
	elsewhere, dir := logFolder(t, "log.csv", "step,return\n1,2\n"), logFolder(t, "a/log.csv", "step,return\n1,3\n")
	for link, target := range map[string]string{"b": elsewhere, "latest": "a", "a/up": "..", "a/root": dir} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	if _, stdout, stderr := runAnalyze(t, dir); !strings.HasPrefix(stdout, "2 runs read from 2 files\n") || stderr != "" {
		t.Errorf("%s\n%s", stdout, stderr)
	}
}

func TestAnalyzeOutWritesResultsAndLeavesTheInputAlone(t *testing.T) {
	input, out := sharedtest.Path(t, "slm-lab/v3.2-search"), t.TempDir()
	before := folderContents(t, input)
	if status, _, stderr := runAnalyze(t, input, "--out", out); status != 0 || !maps.Equal(before, folderContents(t, input)) {
		t.Fatalf("status %d, or the input changed\n%s", status, stderr)
	}
	written := folderContents(t, out)
	for _, name := range []string{"dqn_cartpole_t1_s3_trainsession_graph.png", "dqn_cartpole_t0_trial_graph.png", "dqn_cartpole_experiment_graph.png", "rollscope_figure_curves_return.png"} {
		if _, err := png.Decode(strings.NewReader(written[name])); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if table := written["dqn_cartpole_experiment_df.csv"]; !strings.HasPrefix(table, ",agent.0.algorithm.gamma,strength,speed,stability,consistency,fitness\n1,0.99,") {
		t.Error(table)
	}
}

func TestARunFolderWithItsAnalysisGivesTheSameAgain(t *testing.T) {
	const log = "total_reward,frame,opt_step\n30,100,1\n50,200,2\n"
	dir := logFolder(t, "x_t0_spec.json", `{"agent": {"name": "PPO"}, "env": {"name": "CartPole-v1"}, "meta": {"max_session": 1}}`,
		"rollscope_run.json", "{}", "info/x_t0_s0_session_df_train.csv", log, "info/x_t0_s0_session_df_eval.csv", log, "model/x_t0_s0/best.safetensors", "\x00")
	first, err := writeRunAnalysis(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	var stored map[string]report.Number
	if err := json.Unmarshal([]byte(folderContents(t, dir)["x_t0_trial_metrics_scalar.json"]), &stored); err != nil || stored["strength"] != 17.03 {
		t.Errorf("%v: %v", err, stored)
	}
	again, err := writeRunAnalysis(t.Context(), dir)
	if err != nil || len(again.Warnings) > 0 || !maps.Equal(again.Trials[0].Metrics, first.Trials[0].Metrics) {
		t.Errorf("%v: %+v", err, again)
	}
}

func TestCurvesHoldsEveryPointOnce(t *testing.T) {
	dir := logFolder(t,
		"ppo/seed1/progress.csv", "step,return,loss\n1000000,0.1,\n2000000,0.30000000000000004,1e-9\n3000000,nan,2\n",
		"=sac, b/seed2/progress.csv", "step,return\n1000000,-5\n")
	path := filepath.Join(t.TempDir(), "curves.csv")
	want := `run,group,task,seed,metric,x,value
"'=sac, b/seed2",sac_b,,2,return,1000000,-5
ppo/seed1,ppo,,1,return,1000000,0.1
ppo/seed1,ppo,,1,return,2000000,0.30000000000000004
ppo/seed1,ppo,,1,return,3000000,
ppo/seed1,ppo,,1,loss,2000000,1e-09
ppo/seed1,ppo,,1,loss,3000000,2
`
	for range 2 { // the second replaces the first
		status, _, stderr := runAnalyze(t, dir, "--curves", path)
		if got, _ := os.ReadFile(path); status != 0 || string(got) != want {
			t.Fatalf("status %d: %s\n%s", status, stderr, got)
		}
	}
	other := filepath.Join(logFolder(t, "notes.csv", "a,b\n"), "notes.csv")
	for _, refused := range []string{other, filepath.Join(dir, "curves.csv")} {
		if status, _, stderr := runAnalyze(t, dir, "--curves", refused); status != 2 {
			t.Errorf("%s: status %d: %s", refused, status, stderr)
		}
	}
}

func TestFlagsFinishAFigure(t *testing.T) {
	dir := logFolder(t, "b/seed1.csv", "step,return\n1,2\n", "a=0.5/seed1.csv", "step,return\n1,2\n2,4\n", "a=0.5/seed2.csv", "step,return\n1,3\n2,8\n")
	out := t.TempDir()
	status, _, stderr := runAnalyze(t, dir, "--out", out, "--reps", "100", "--width", "3.25", "--font", "serif", "--font-size", "9", "--band", "range",
		"--legend", "above", "--no-legend-n", "--rename", `a=0.5=TD($\lambda$=1)`, "--y-label", "reward", "--reference", "solved=9")
	files := folderContents(t, out)
	for _, want := range []string{`width="234pt"`, "Times", `font-size="9"`, "lowest", `>TD(<tspan font-style="italic">λ</tspan>=1)<`, ">reward<", ">solved<"} {
		if !strings.Contains(files["rollscope_figure_curves_return.svg"], want) {
			t.Errorf("status %d, and no %s: %s", status, want, stderr)
		}
	}
	if table := files["rollscope_table_scores.tex"]; !strings.Contains(table, `TD($\lambda$=1)`) {
		t.Error(table)
	}
	for _, wrong := range [][]string{{"--legend", "left"}, {"--font", "comic"}, {"--rename", "c=d"}, {"--reference", "high"}, {"--width", "99"}, {"--rank-by", "luck"}} {
		if status, _, stderr := runAnalyze(t, append(wrong, dir)...); status != 2 {
			t.Errorf("%q: status %d: %s", wrong, status, stderr)
		}
	}
}

func TestATrialWithAFailedSessionDoesNotWin(t *testing.T) {
	s := &report.Sweep{Measure: "strength", Settings: []string{"lr"}, Trials: []report.SweepTrial{
		{Name: "trial 1", Score: &report.Estimate{Point: 9}}, {Name: "trial 0", Score: &report.Estimate{Point: 5}},
	}}
	failed := jobs.Session{Error: "it diverged"}
	failed.Trial = 1
	unrankFailed(s, []jobs.Session{{}, failed})
	var out strings.Builder
	if printSweep(&out, s); !strings.HasSuffix(out.String(), "Best trial: trial 0, at 5 by strength.\n") {
		t.Error(out.String())
	}
}

func TestASearchEndsWithItsWinner(t *testing.T) {
	status, stdout, stderr := call(t, quick(t.TempDir(), "--frames", "512", "--search", "--set", "search.agent.net.optim_spec.lr__grid_search=[0.001,0.01]")...)
	if !regexp.MustCompile(`(?s)Trials, ranked by .* lr\n.*\nBest trial: trial [01], at \S+ by SLM Lab's strength[^\n]*\n$`).MatchString(stdout) {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}
