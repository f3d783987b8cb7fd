package logs

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// annexes are the subfolders in which a run keeps some of its own files.
	annexes = set("train training eval evaluation test validation tb tensorboard summaries monitor params .hydra actor evaluator learner train_loop eval_loop environment_loop")
	// workerNumber matches what tells the monitor files of one run apart.
	workerNumber = regexp.MustCompile(`(?i)((worker|rank|proc|env)[-_]?)?\d+(\.\d+)*$`)
)

// place identifies a run: its folder, what its files' names say beyond their kind, and its part of those files.
type place struct{ folder, stem, part string }

// placeOf returns where a file's runs belong. With no stem, the run is the folder.
func placeOf(f *file) place {
	if f.home != "" {
		return place{folder: f.home}
	}
	p := place{folder: folderOf(f.name), stem: f.stem()}
	if f.format == marlEval.name && p.stem == path.Base(p.folder) {
		p.stem = ""
	}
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
		return other.File != s.File && other.Format == s.Format && !s.format.tracker && s.format != jsonLines && s.format != rllib &&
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
	describeStoreRuns(files)
	keepLatestCheckpoints(files)
	applyPurges(files)
	gatherPolicies(files)
	gatherScalarFolders(files)
	gatherMetricFiles(files)
	claimAttachments(files)
	drafts := adoptTrackers(gatherSheets(files))
	attachSettings(files, drafts)
	for _, f := range files {
		if f.settings != nil && f.err == nil {
			runFolders[placeOf(f).folder] = true
		}
	}
	for _, d := range drafts {
		if d.finishSheets(); d.stem == "" && d.part == "" {
			runFolders[d.folder] = true
		}
	}
	drop.Runs = append(drop.Runs, makeRuns(mergeTwins(drafts))...)
	divideByModel(drop.Runs)
	for _, f := range files {
		if f.pack != nil {
			drop.Labs, drop.Packs = append(drop.Labs, f.pack.Labs...), append(drop.Packs, f.pack.Packs...)
			for _, run := range f.pack.Runs {
				drop.Runs = append(drop.Runs, new(*run))
			}
		}
	}
	for _, f := range files {
		drop.Files = append(drop.Files, f.account(runFolders, len(drop.Runs) > 0))
	}
	newMask().drop(drop)
	distinguishNames(drop.Runs)
	return drop
}

func gatherSheets(files []*file) []*draft {
	var drafts []*draft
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
	var runs []*draft
	for _, d := range drafts {
		if host := byPlace[place{folder: d.folder}]; host != nil && d.belongsTo(host, inFolder[d.folder]) {
			host.sheets = append(host.sheets, d.sheets...)
		} else {
			runs = append(runs, d)
		}
	}
	return runs
}

// belongsTo reports whether a file is part of its folder's run: a table with no return is, and so is the one file that someone renamed.
func (d *draft) belongsTo(host *draft, runsInFolder int) bool {
	s, numbered := d.sheets[0], strings.ContainsAny(d.stem, "0123456789")
	switch {
	case d.stem == "" || d.part != "" || numbered && !host.uses(metricFiles):
		return false
	case s.Curves == nil:
		return true
	}
	return runsInFolder == 2 && s.format != homeMade && !slices.ContainsFunc(host.sheets, func(other *Sheet) bool { return other.format.rank == s.format.rank })
}

// index returns the runs in each folder, and those further below it.
func index(drafts []*draft) (inFolder, below map[string][]*draft) {
	inFolder, below = map[string][]*draft{}, map[string][]*draft{}
	for _, d := range drafts {
		inFolder[d.folder] = append(inFolder[d.folder], d)
		for folder := d.folder; folder != folderOf(folder); {
			folder = folderOf(folder)
			below[folder] = append(below[folder], d)
		}
	}
	return inFolder, below
}
