package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis"
)

// reportName is the file by which a folder is known to hold the results of analyze.
const reportName = "rollscope_report.json"

var reportOutput = outputKind{"a report from analyze", startsWith("{\n  \"version\":")}

// checkResultsFolder refuses a folder for --out that cannot be made or written.
func checkResultsFolder(dir string) error {
	if dir == "" {
		return nil
	}
	nearest := resolve(dir)
	for !exists(nearest) && filepath.Dir(nearest) != nearest {
		nearest = filepath.Dir(nearest)
	}
	if info, err := os.Stat(nearest); err == nil && !info.IsDir() {
		return wrongCall{fmt.Errorf("--out %s: %s is a file; name a folder", dir, nearest)}
	}
	if nearest != resolve(dir) {
		return checkOutput("--out", filepath.Join(nearest, ".rollscope-results"), reportOutput)
	}
	return checkOutput("--out", filepath.Join(dir, reportName), reportOutput)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// checkLabResults refuses a folder in which SLM Lab's result files would replace any that analyze did not write there. Those
// have the lab's own names, so they look just like the results of another run of the same spec.
func checkLabResults(ctx context.Context, dir string, logs *analysis.Logs, view analysis.View) error {
	if dir == "" || !exists(dir) {
		return nil
	}
	outputs, err := logs.LabOutputs(ctx, view)
	if err != nil {
		return err
	}
	ours, checked := exists(filepath.Join(dir, reportName)), map[string]bool{}
	for output := range outputs {
		target := filepath.Join(dir, filepath.FromSlash(output.Name))
		if checked[filepath.Dir(target)] || !exists(target) {
			continue
		}
		if !ours || holdsSessionLogs(filepath.Dir(target)) || holdsSessionLogs(filepath.Join(filepath.Dir(target), "info")) {
			return wrongCall{fmt.Errorf("--out %s: %s is another run's result, so it is not replaced; choose another folder", dir, target)}
		}
		checked[filepath.Dir(target)] = true
	}
	return nil
}

var sessionLog = regexp.MustCompile(`session_df(_train|_eval)?\.csv`)

func holdsSessionLogs(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that is not there holds none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return sessionLog.MatchString(entry.Name()) })
}
