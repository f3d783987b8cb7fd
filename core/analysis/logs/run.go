package logs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// makeRuns names the drafts, and settles what takes all of them to tell.
func makeRuns(drafts []*draft) []*Run {
	n := newNamer(drafts)
	var runs, sharing []*Run
	for _, d := range drafts {
		run := n.run(d)
		if runs = append(runs, run); d.shared {
			sharing = append(sharing, run)
		}
	}
	n.inferTaskFolders(runs)
	divideTasks(runs)
	dropOwnPaths(runs)
	dropOwnSeeds(runs)
	explainRepeatedSeeds(runs)
	settleShared(sharing)
	divideUnseeded(runs)
	n.divideTables(drafts, runs)
	divideLibraries(runs)
	useTitles(drafts, runs)
	return runs
}

// finishSheets joins the files that continue one another, and puts the sheets in order of preference.
func (d *draft) finishSheets() {
	sheets := mergeWorkers(preferResultJSON(d.sheets))
	sheets = joinContinued(joinContinued(sheets, events), wandbRun)
	slices.SortStableFunc(sheets, func(a, b *Sheet) int { return cmp.Compare(a.format.rank, b.format.rank) })
	for _, s := range sheets {
		if !slices.ContainsFunc(sheets, func(s *Sheet) bool { return len(s.Curves) > 0 }) {
			s.guessCurves()
		}
	}
	d.sheets = sheets
}

func (d *draft) name() string {
	switch {
	case d.part != "":
		return d.part
	case d.stem != "":
		return d.file.name
	case d.folder != ".":
		return d.folder
	case d.file.origin != "":
		return path.Base(d.file.origin)
	}
	return d.file.name
}

// run makes the run. What its rows say of it comes first, then its settings, then its name.
func (n *namer) run(d *draft) *Run {
	run := &Run{Name: d.name(), Folder: d.folder, Sheets: d.sheets}
	var part part
	for _, s := range run.Sheets {
		if part.Identity, part.labelled = part.or(s.part.Identity), part.labelled || s.part.labelled; part.cells == nil {
			part.cells, part.split, part.repeats = s.part.cells, s.part.split, s.part.repeats
		}
	}
	if part.repeats != "" {
		run.Guesses = append(run.Guesses, Guess{What: GuessedRuns, Chosen: part.repeats})
	}
	if run.Cells = part.cells; d.settings != nil {
		run.Settings = map[string]any{}
		for _, settings := range d.settings {
			maps.Copy(run.Settings, Flatten(settings))
		}
	}
	countTransitions(run)
	named, stated := n.identifyBoth(d, run)
	if run.Identity = part.or(stated).or(named); d.shared {
		run.Identity = part.or(named).or(stated)
	}
	run.Configuration = n.sieve.configuration(run.Settings)
	if run.dropOwnNames(d.folder); len(run.Configuration) > 0 {
		maps.Copy(run.Configuration, part.split)
	}
	for _, name := range trackerGroups {
		if group, ok := run.Settings[name].(string); ok && len(run.Configuration) > 0 {
			run.Configuration[name] = experimentName(group)
		}
	}
	if !part.labelled {
		run.Label = path.Join(named.Label, part.Label)
	}
	run.Label = strings.TrimSpace(run.Label + describe(part.split))
	return run
}

func describe(settings map[string]string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		text += " " + key + "=" + settings[key]
	}
	return text
}

// distinguishNames puts the file before each name that runs of several files share, or that is only a number.
func distinguishNames(runs []*Run) {
	uses := map[string]int{}
	for _, run := range runs {
		uses[run.Name]++
	}
	for _, run := range runs {
		if part := run.Sheets[0].part; uses[run.Name] > 1 || part.isOnlyRepeat() && run.Name == part.name {
			run.Name = run.Sheets[0].File + ":" + run.Name
		}
	}
}
