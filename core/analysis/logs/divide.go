package logs

import (
	"fmt"
	"slices"
	"strings"
)

// varying returns the runs that are alike by one measure to some run from which they differ by another.
func varying[K comparable](runs []*Run, alike func(*Run) K, by func(*Run) string) (found []*Run) {
	first, differs, keys := map[K]string{}, map[K]bool{}, make([]K, len(runs))
	for i, run := range runs {
		keys[i] = alike(run)
		if value, seen := first[keys[i]]; !seen {
			first[keys[i]] = by(run)
		} else if value != by(run) {
			differs[keys[i]] = true
		}
	}
	for i, run := range runs {
		if differs[keys[i]] {
			found = append(found, run)
		}
	}
	return found
}

func configurationOf(run *Run) string { return fmt.Sprint(run.Configuration) }
func labelOf(run *Run) string         { return run.Label }

// settleShared sees that runs which share a file of settings are still told apart by their names. Where all share the same
// settings, names alone do that.
func settleShared(runs []*Run) {
	allAlike := varying(runs, func(*Run) bool { return true }, configurationOf) == nil
	namesDiffer := varying(runs, configurationOf, labelOf) != nil
	for _, run := range runs {
		if allAlike {
			run.Configuration = nil
		} else if namesDiffer {
			run.Configuration["run"] = run.Label
		}
	}
}

// divideUnseeded tells runs with the same settings apart by their names, where no seed says that they are repeats. What differs
// is then something that was not saved, such as the program.
func divideUnseeded(runs []*Run) {
	unseeded := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool {
		return run.Seed != nil || len(run.Configuration) == 0 || run.Sheets[0].part.name != ""
	})
	for _, run := range varying(unseeded, func(run *Run) [2]string { return [2]string{run.Task, configurationOf(run)} }, labelOf) {
		run.Configuration["run"] = run.Label
	}
}

// divideTables keeps apart the stacked runs of one algorithm in files whose names differ by more than a seed.
func (n *namer) divideTables(drafts []*draft, runs []*Run) {
	var stacked []*Run
	fileLabels := map[*Run]string{}
	for i, run := range runs {
		if part := run.Sheets[0].part; part.labelled && part.repeats != "" {
			stacked, fileLabels[run] = append(stacked, run), n.identify(drafts[i]).Label
		}
	}
	for _, run := range varying(stacked, func(run *Run) [2]string { return [2]string{run.Task, run.Label} }, func(run *Run) string { return fileLabels[run] }) {
		if run.Task == "" {
			run.Task = fileLabels[run]
			run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: "the name of each file"})
		} else {
			run.Label = strings.TrimSpace(run.Label + " " + fileLabels[run])
		}
	}
}

// divideLibraries adds its library to the name of an algorithm that runs of several libraries have.
func divideLibraries(runs []*Run) {
	known := slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool {
		return run.Algorithm == "" || len(run.Configuration) == 0 || run.Sheets[0].library == nil
	})
	libraryOf := func(run *Run) string { return run.Sheets[0].library.name }
	for _, run := range varying(known, func(run *Run) string { return fold(run.Algorithm) }, libraryOf) {
		run.Algorithm += " (" + libraryOf(run) + ")"
	}
}
