package logs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// namer turns drafts into runs, and says which run each is.
type namer struct {
	common     string // the folder that holds all runs, whose name cannot tell them apart
	identities map[place]Identity
	sieve      sieve
}

func newNamer(drafts []*draft) *namer {
	n := &namer{identities: map[place]Identity{}, sieve: sieve{}}
	for _, d := range drafts {
		for n.common = cmp.Or(n.common, d.folder); !within(d.folder, n.common); n.common = folderOf(n.common) {
			if n.common == "/" {
				n.common = "."
			}
		}
	}
	return n
}

func (n *namer) relative(name string) string {
	if n.common == "." {
		return name
	}
	return strings.TrimPrefix(name, n.common)
}

// identify reads a run's path. The last two folders above all runs may add the algorithm and the task.
func (n *namer) identify(d *draft) Identity {
	at := place{folder: d.folder, stem: d.stem}
	if id, ok := n.identities[at]; ok {
		return id
	}
	above := path.Join(d.file.origin, n.common)
	own := strings.Trim(n.relative(path.Join(d.folder, d.stem)), "./")
	isAlone := own == "" && d.part == ""
	if isAlone {
		own = strings.Trim(path.Base(above), ".")
	}
	outer := identify(path.Base(above))
	if further := path.Base(folderOf(above)); algorithms[strings.ToLower(further)] {
		outer = outer.or(Identity{Algorithm: further}) // as in RL Zoo's <algorithm>/<task>_<counter>
	}
	id := identify(own)
	if isAlone && !statedSeed.MatchString(own) && !cleanRLName.MatchString(own) {
		id.Seed, id.Label = nil, own // with no sibling, nothing says that a number in the name is a seed
	}
	n.identities[at] = id.or(Identity{Algorithm: outer.Algorithm, Task: outer.Task})
	return n.identities[at]
}

// finishSheets joins the files that continue one another, and puts the sheets in order of preference.
func (d *draft) finishSheets() []*Sheet {
	sheets := joinEvents(mergeWorkers(preferResultJSON(d.sheets)))
	slices.SortStableFunc(sheets, func(a, b *Sheet) int { return cmp.Compare(a.format.rank, b.format.rank) })
	for _, s := range sheets {
		if !slices.ContainsFunc(sheets, func(s *Sheet) bool { return len(s.Curves) > 0 }) {
			s.guessCurves()
		}
	}
	return sheets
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
	run := &Run{Name: d.name(), Folder: d.folder, Sheets: d.finishSheets()}
	var part part
	for _, s := range run.Sheets {
		if part.Identity, part.labelled = part.or(s.part.Identity), part.labelled || s.part.labelled; part.cells == nil {
			part.cells, part.split = s.part.cells, s.part.split
		}
	}
	if run.Cells = part.cells; d.settings != nil {
		run.Settings = map[string]any{}
		for _, settings := range d.settings {
			maps.Copy(run.Settings, Flatten(settings))
		}
	}
	named, stated := n.identify(d), identifyBySettings(run.Settings)
	if d.part != "" {
		named.Seed, stated.Seed = nil, nil
	}
	if run.Identity = part.or(stated).or(named); d.shared {
		run.Identity = part.or(named).or(stated)
	} else {
		run.Configuration = n.sieve.configuration(run.Settings)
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

// inferTaskFolders takes a folder for a task where its siblings are named for tasks.
func (n *namer) inferTaskFolders(runs []*Run) {
	parents := map[string]bool{}
	for _, run := range runs {
		for folder := run.Folder; folder != folderOf(folder); folder = folderOf(folder) {
			if path.Base(folder) == run.Task {
				parents[folderOf(folder)] = true
			}
		}
	}
	for _, run := range runs {
		for folder := run.Folder; run.Task == "" && folder != folderOf(folder); folder = folderOf(folder) {
			if parents[folderOf(folder)] {
				run.Task = path.Base(folder)
				rest := path.Join(folderOf(folder), strings.TrimPrefix(run.Name, folder))
				if id := identify(n.relative(strings.TrimSuffix(rest, path.Ext(rest)))); within(run.Name, folder) {
					run.Label, run.Seed = id.Label, cmp.Or(id.Seed, run.Seed)
				}
			}
		}
	}
}

// distinguishNames puts the file before each name that runs of several files share.
func distinguishNames(runs []*Run) {
	uses := map[string]int{}
	for _, run := range runs {
		uses[run.Name]++
	}
	for _, run := range runs {
		if uses[run.Name] > 1 {
			run.Name = run.Sheets[0].File + ":" + run.Name
		}
	}
}
