package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/natefinch/atomic"

	"github.com/rollscope/rollscope/core/snapshot"
)

func (e *evalCommand) report(c console, output evalOutput) error {
	var saving error
	if e.Out != "" {
		saving = writeCurves(e.Out, output.Results)
	}
	if e.JSON {
		return errors.Join(c.printJSON(output), saving)
	}
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	mimics := slices.ContainsFunc(output.Results, func(r evalResult) bool { return r.Env == snapshot.MimicEnv })
	if mimics {
		fmt.Fprint(w, "pose error\troot drift\tfallen\t")
	}
	fmt.Fprintln(w, "mean return\t± error\tstd\tmean length\tepisodes\tpolicy")
	var steps, seconds float64
	for _, r := range output.Results {
		std, episodes := r.metric("episode_reward_std"), fmt.Sprint(r.Episodes)
		if r.Partial {
			episodes += " (partial)"
		}
		if r.Env == snapshot.MimicEnv {
			fmt.Fprintf(w, "%.3f m\t%.3f m\t%.1f%%\t", r.metric("episode_pose_error"), r.metric("episode_root_drift"), 100*r.metric("episode_fall"))
		} else if mimics {
			fmt.Fprint(w, "\t\t\t")
		}
		fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\t%.1f\t%s\t%s\n",
			r.metric("episode_reward"), std/math.Sqrt(float64(max(1, r.Episodes-1))), std, r.metric("avg_episode_length"), episodes, r.Policy)
		steps, seconds = steps+float64(r.Steps), seconds+r.metric("epoch_eval_time")
	}
	fmt.Fprintf(w, "\n%.0f steps in %.3g s (%.3g million a second) on %s: %s\n", steps, seconds, steps/seconds/1e6, output.Backend, output.Device)
	err := w.Flush()
	for _, r := range output.Results {
		if r.Returns != nil {
			fmt.Fprintf(c.out, "\nReturns of %s, from episode 0:\n%s\n", r.Policy, strings.Trim(fmt.Sprint(r.Returns), "[]"))
		}
	}
	return errors.Join(err, saving)
}

// writeCurves writes a table in which the policies of each folder make one run, in the order of their frames.
func writeCurves(path string, results []evalResult) error {
	run := func(r evalResult) string { return filepath.Dir(r.Policy) }
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b evalResult) int { return cmp.Or(cmp.Compare(run(a), run(b)), cmp.Compare(a.Frames, b.Frames)) })
	results = slices.CompactFunc(results, func(a, b evalResult) bool { // a best snapshot is a copy of another
		return run(a) == run(b) && a.Frames == b.Frames && a.metric("episode_reward") == b.metric("episode_reward")
	})
	rows := [][]string{{"run", "env", "frame", "return", "return_std", "episode_length"}}
	for _, r := range results {
		rows = append(rows, []string{
			asText(run(r)), asText(r.Env), fmt.Sprint(r.Frames),
			fmt.Sprint(r.metric("episode_reward")), fmt.Sprint(r.metric("episode_reward_std")), fmt.Sprint(r.metric("avg_episode_length")),
		})
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	return atomic.WriteFile(path, &file)
}

// asText keeps a spreadsheet from reading a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@\t\r") == 0 {
		return "'" + cell
	}
	return cell
}
