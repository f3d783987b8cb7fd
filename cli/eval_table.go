package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/policy/exchange"
)

var (
	firstColumns = []string{"run", "env", "frame", "return", "return_std", "episode_length"}
	resultsTable = outputKind{"a table from eval", startsWith(strings.Join(firstColumns, ","))}
)

// writeCurves writes a table in which the policies of each training make one run, in the order of their frames.
func writeCurves(path string, results []evalResult) error {
	runs := runsOf(results)
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b evalResult) int {
		return cmp.Or(cmp.Compare(runs[a.Policy], runs[b.Policy]), cmp.Compare(a.Frames, b.Frames))
	})
	results = slices.CompactFunc(results, func(a, b evalResult) bool { // a best snapshot is a copy of another
		return runs[a.Policy] == runs[b.Policy] && a.Frames == b.Frames && a.metric("episode_reward") == b.metric("episode_reward")
	})
	columns, header := headlines(results), slices.Clone(firstColumns)
	for _, h := range columns {
		header = append(header, h.Metric)
	}
	rows := [][]string{append(header, "policy", "episodes", "partial")}
	for _, r := range results {
		row := []string{
			plain.Cell(runs[r.Policy]), plain.Cell(taskOf(r)), fmt.Sprint(r.Frames),
			fmt.Sprint(r.metric("episode_reward")), fmt.Sprint(r.metric("episode_reward_std")), fmt.Sprint(r.metric("avg_episode_length")),
		}
		for _, h := range columns {
			cell := ""
			if value, ok := r.headline(h); ok {
				cell = fmt.Sprint(value)
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, plain.Cell(r.Policy), fmt.Sprint(r.Episodes), fmt.Sprint(r.Partial)))
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	return saveFile(path, file.Bytes())
}

// taskOf names a result's environment and, since another robot is another task, any model that it was given.
// Its hash tells apart robots whose files have one name.
func taskOf(r evalResult) string {
	if model, given := r.EnvArgs["xml_file"].(string); given {
		return strings.TrimSuffix(r.Env+" "+model+"#"+r.ModelHash, "#")
	}
	return r.Env
}

var (
	// checkpointSuffix ends the names that Stable-Baselines3's CheckpointCallback gives.
	checkpointSuffix = regexp.MustCompile(`_\d+_steps$`)
	// snapshotName is a name that says only which of a training's policies a file holds.
	snapshotName = regexp.MustCompile(`(?i)^(best|final|last|latest|params|itr)([-_]|$)`)
)

// runsOf gives the run of each policy, which is its training's folder. No training saves two checkpoints, or two models under
// names of their own, at one frame. A folder that has such a pair holds several runs, which their names tell apart.
func runsOf(results []evalResult) map[string]string {
	type slot struct {
		folder     string
		frames     int64
		checkpoint bool
	}
	folders, series := map[string]string{}, map[string]string{}
	taken, shared := map[slot]string{}, map[string]bool{}
	for _, r := range results {
		folder := filepath.FromSlash(exchange.RunFolder(filepath.ToSlash(r.Policy)))
		stem := strings.TrimSuffix(filepath.Base(r.Policy), filepath.Ext(r.Policy))
		folders[r.Policy], series[r.Policy] = folder, checkpointSuffix.ReplaceAllString(stem, "")
		if snapshotName.MatchString(stem) {
			continue
		}
		at := slot{folder, r.Frames, checkpointSuffix.MatchString(stem)}
		if other, ok := taken[at]; ok && other != series[r.Policy] {
			shared[folder] = true
		}
		taken[at] = series[r.Policy]
	}
	runs := map[string]string{}
	for policy, folder := range folders {
		runs[policy] = folder
		if shared[folder] {
			runs[policy] = filepath.Join(folder, series[policy])
		}
	}
	return runs
}
