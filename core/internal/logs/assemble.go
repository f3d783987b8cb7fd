package logs

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// annexes are the subfolders in which a run keeps some of its own files.
	annexes = set("train training eval evaluation test validation tb tensorboard summaries monitor params .hydra")
	// workerNumber matches what tells the monitor files of one run apart.
	workerNumber = regexp.MustCompile(`(?i)((worker|rank|proc|env)[-_]?)?\d+(\.\d+)*$`)
)

// place identifies a run: its folder, what its files' names say beyond their kind, and its part of those files.
type place struct{ folder, stem, part string }

// placeOf returns where a file's runs belong. With no stem, the run is the folder.
func placeOf(f *file) place {
	p := place{folder: folderOf(f.name), stem: f.stem()}
	if m := exportName.FindStringSubmatch(p.stem); m != nil && f.format == tensorBoardCSV.name {
		p.stem = strings.Trim(m[1], ".")
	}
	if f.format == events.name || f.format == wandbChart.name && strings.HasPrefix(p.stem, "wandb_export") && f.sheets[0].part.name != "" {
		p.stem = ""
	}
	var words []string
	for w := range strings.FieldsFuncSeq(p.stem, func(r rune) bool { return r == '_' || r == ' ' }) {
		w = strings.TrimSuffix(w, ".monitor")
		// "run_1" keeps its first word, which says that 1 is a seed.
		if !fillers[strings.ToLower(w)] || strings.EqualFold(w, "run") && strings.ContainsAny(p.stem, "0123456789") {
			words = append(words, w)
		}
	}
	if p.stem = strings.Join(words, "_"); f.format == monitor.name && !statedSeed.MatchString(p.stem) && !runNumber.MatchString(p.stem) {
		p.stem = strings.Trim(workerNumber.ReplaceAllString(p.stem, ""), "_-.")
	}
	if p.stem == "" && annexes[strings.ToLower(path.Base(p.folder))] {
		p.folder = folderOf(p.folder)
	}
	return p
}

// draft is a run whose files are still being gathered.
type draft struct {
	place
	file     *file // its first
	sheets   []*Sheet
	settings []map[string]any
	shared   bool // some of the settings are other runs' too
}

// clashes reports whether the run already has this curve from a like file, which makes the sheet another run.
func (d *draft) clashes(s *Sheet) bool {
	return slices.ContainsFunc(d.sheets, func(other *Sheet) bool {
		if s.format == monitor && other.format == monitor {
			return s.part.Task != other.part.Task && s.part.Task != "" && other.part.Task != ""
		}
		return other.File != s.File && other.Format == s.Format && s.format != events && s.format != jsonLines && s.format != rllib &&
			len(s.Curves) > 0 && len(other.Curves) > 0 && s.Curves[0].Y.Key == other.Curves[0].Y.Key && s.Curves[0].Role == other.Curves[0].Role
	})
}

// assemble gathers the files' sheets and settings into runs.
func assemble(files []*file) *Drop {
	drop := &Drop{Labs: gatherLabs(files)}
	runFolders := map[string]bool{}
	for _, lab := range drop.Labs {
		drop.Runs, runFolders[lab.Folder] = append(drop.Runs, lab.runs()...), true
	}
	for _, f := range files {
		if before, _, ok := strings.Cut("/"+f.name, "/ray_tune/"); ok && runFolders[path.Clean("./"+before)] {
			f.sheets, f.settings, f.err = nil, nil, ignored("it is the searcher's own copy of an SLM Lab trial")
		}
	}
	drafts := gatherSheets(files)
	attachSettings(files, drafts)
	identities := map[place]Identity{}
	var runs []*Run
	for _, d := range drafts {
		if runs = append(runs, d.finish(identities)); d.stem == "" && d.part == "" {
			runFolders[d.folder] = true
		}
	}
	inferTaskFolders(runs)
	drop.Runs = append(drop.Runs, runs...)
	distinguishNames(drop.Runs)
	for _, f := range files {
		drop.Files = append(drop.Files, f.account(runFolders, len(drop.Runs) > 0))
	}
	return drop
}

func gatherSheets(files []*file) (drafts []*draft) {
	byPlace, inFolder := map[place]*draft{}, map[string]int{}
	for _, f := range files {
		if f.sheets == nil {
			continue
		}
		p := placeOf(f)
		for _, s := range f.sheets {
			at := place{p.folder, p.stem, s.part.name}
			if d := byPlace[at]; d != nil && d.clashes(s) {
				at.folder, at.stem = folderOf(f.name), f.stem()
			}
			if byPlace[at] == nil {
				byPlace[at] = &draft{place: at, file: f}
				drafts = append(drafts, byPlace[at])
				inFolder[at.folder]++
			}
			d := byPlace[at]
			if d.sheets = append(d.sheets, s); f.settings != nil {
				d.settings = append(d.settings, f.settings)
			}
		}
	}
	// A table with no return joins its folder's run, and so does the one file that someone renamed.
	return slices.DeleteFunc(drafts, func(d *draft) bool {
		host := byPlace[place{folder: d.folder}]
		if host == nil || d.stem == "" || d.part != "" || strings.ContainsAny(d.stem, "0123456789") {
			return false
		}
		s := d.sheets[0]
		joins := s.Curves == nil || inFolder[d.folder] == 2 && s.format != plain &&
			!slices.ContainsFunc(host.sheets, func(other *Sheet) bool { return other.format.rank == s.format.rank })
		if joins {
			host.sheets = append(host.sheets, d.sheets...)
		}
		return joins
	})
}

// attachSettings gives each file of settings to the run that it lies beside, below or alone above.
func attachSettings(files []*file, drafts []*draft) {
	inFolder, below := map[string][]*draft{}, map[string][]*draft{}
	for _, d := range drafts {
		inFolder[d.folder] = append(inFolder[d.folder], d)
		for folder := d.folder; folder != folderOf(folder); {
			folder = folderOf(folder)
			below[folder] = append(below[folder], d)
		}
	}
	for _, f := range files {
		if f.settings == nil || f.sheets != nil {
			continue
		}
		p := placeOf(f)
		owners := inFolder[p.folder]
		if i := slices.IndexFunc(owners, func(d *draft) bool { return d.stem == p.stem && d.part == "" }); i >= 0 {
			owners = owners[i : i+1]
		} else if owners == nil && len(below[p.folder]) == 1 {
			owners = below[p.folder]
		} else if parent := inFolder[folderOf(p.folder)]; owners == nil && below[p.folder] == nil && len(parent) == 1 {
			owners = parent
		}
		for _, d := range owners {
			d.settings, d.shared = append(d.settings, f.settings), d.shared || len(owners) > 1
		}
		if owners == nil {
			f.err = ignored("it holds settings, but no run lies beside it")
		}
	}
}

// finish makes the run. identities remembers what each file's name says.
func (d *draft) finish(identities map[place]Identity) *Run {
	sheets := joinEvents(mergeWorkers(preferResultJSON(d.sheets)))
	slices.SortStableFunc(sheets, func(a, b *Sheet) int { return cmp.Compare(a.format.rank, b.format.rank) })
	run := &Run{Name: d.part, Folder: d.folder, Sheets: sheets}
	hasCurves := func(s *Sheet) bool { return len(s.Curves) > 0 }
	for _, s := range sheets {
		if !slices.ContainsFunc(sheets, hasCurves) {
			s.guessCurves()
		}
	}
	switch {
	case d.part != "":
	case d.stem != "":
		run.Name = d.file.name
	case d.folder != ".":
		run.Name = d.folder
	default:
		run.Name = cmp.Or(d.file.origin, d.file.name)
	}

	var part part
	for _, s := range sheets {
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
	named, ok := identities[place{folder: d.folder, stem: d.stem}]
	if !ok {
		named = d.identify()
		identities[place{folder: d.folder, stem: d.stem}] = named
	}
	stated := identifyBySettings(run.Settings)
	if d.part != "" {
		named.Seed, stated.Seed = nil, nil
	}
	if run.Identity = part.or(stated).or(named); d.shared {
		run.Identity = part.or(named).or(stated)
	} else {
		run.Configuration = configuration(run.Settings)
	}
	if !part.labelled {
		run.Label = path.Join(named.Label, part.Label)
	}
	run.Label = strings.TrimSpace(run.Label + describe(part.split))
	return run
}

// identify reads the run's path, and the name of the folder that was given.
func (d *draft) identify() Identity {
	name := path.Join(d.folder, d.stem)
	origin := identify(d.file.origin)
	if name == "." && d.part == "" {
		return origin
	}
	return identify(name).or(Identity{Algorithm: origin.Algorithm, Task: origin.Task})
}

func describe(settings map[string]string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		text += " " + key + "=" + settings[key]
	}
	return text
}

// inferTaskFolders takes a folder for a task where its siblings are named for tasks.
func inferTaskFolders(runs []*Run) {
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
				if id := identify(strings.TrimSuffix(rest, path.Ext(rest))); within(run.Name, folder) {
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
