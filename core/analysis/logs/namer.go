package logs

import (
	"cmp"
	"path"
	"regexp"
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
	if outer.Task == "" && outer.Algorithm != "" { // as in <task>/<algorithm>/<seed>
		outer.Task = identify(path.Base(folderOf(above))).Task
	}
	own = withoutHost(own, d.sheets)
	id := identify(own)
	if isAlone && !statedSeed.MatchString(own) && !cleanRLName.MatchString(own) {
		id.Seed, id.Label = nil, own // with no sibling, nothing says that a number in the name is a seed
	}
	n.identities[at] = id.or(Identity{Algorithm: outer.Algorithm, Task: outer.Task})
	return n.identities[at]
}

// hostOfEvents matches the name of an event file, which has the machine's.
var hostOfEvents = regexp.MustCompile(`tfevents\.\d+\.([^/]+?)(\.\d+\.\d+)?(\.v2)?$`)

// withoutHost takes the machine out of PyTorch's and Hugging Face's runs/TIME_HOST. On a cluster each seed has another.
func withoutHost(name string, sheets []*Sheet) string {
	for _, s := range sheets {
		if s.format != events {
			continue
		}
		if m := hostOfEvents.FindStringSubmatch(s.File); m != nil {
			for _, time := range times.FindAllString(name, -1) {
				name = strings.Replace(name, time+"_"+m[1], time+"_", 1)
			}
		}
	}
	return name
}

// identifyBoth returns what a run's name and folders say of it, and what its settings do.
func (n *namer) identifyBoth(d *draft, run *Run) (named, stated Identity) {
	named, stated = n.identify(d), identifyBySettings(run.Settings)
	if d.isTracked() {
		named = n.identifyTracked(d, run.Settings)
	}
	if seed, _, ok := setting[float64](run.Settings, "seed"); ok && seed < 0 { // it was drawn at random
		named.Seed = nil
	}
	switch {
	case d.part == "":
	case !d.sheets[0].part.isOnlyRepeat():
		named.Seed, stated.Seed = nil, nil
	case !statedSeed.MatchString(n.relative(d.file.name)):
		named.Seed = nil
	}
	if task, doubtful := taskByLayout(run, path.Join(d.file.origin, d.folder)); task != "" && (doubtful == "" || named.Task+stated.Task == "") {
		named.Task, named.Label = task, strings.Trim(path.Clean(strings.Replace("/"+named.Label+"/", "/"+identify(task).Label+"/", "/", 1)), "/")
		if inTask := identify(task).Seed; inTask != nil && named.Seed != nil && *named.Seed == *inTask { // as in rough_a1
			named.Seed = identify(path.Base(d.folder)).Seed
		}
		if suites[fold(stated.Task)] {
			stated.Task = ""
		}
		if doubtful != "" {
			run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: doubtful})
		}
	}
	return named, stated
}

var (
	// These are the settings in which trackers name a run, a group of runs and a project.
	trackerTitles   = []string{"wandb.run_name", "mlflow.run_name"}
	trackerGroups   = []string{"wandb.group", "mlflow.experiment"}
	trackerProjects = []string{"wandb.project"}

	// randomName matches what a tracker calls an unnamed run. Its number is no seed.
	randomName = regexp.MustCompile(`^[a-z]+-[a-z]+-\d+$`)
)

// identifyTitle is identify for a name that a tracker may have made up, of which nothing is known.
func identifyTitle(title string) (id Identity, madeUp bool) {
	id = identify(title)
	if randomName.MatchString(title) && id.Algorithm+id.Task == "" && !statedSeed.MatchString(title) && !runNumber.MatchString(title) {
		return Identity{}, true
	}
	return id, false
}

// identifyTracked reads the names that a run has in its tracker, and then the folders above the tracker's own.
func (n *namer) identifyTracked(d *draft, settings map[string]any) Identity {
	title, _, _ := setting[string](settings, trackerTitles...)
	group, _, _ := setting[string](settings, trackerGroups...)
	project, _, _ := setting[string](settings, trackerProjects...)
	store := folderOf(d.folder)
	if d.file.format == mlflowRun.name {
		store = folderOf(store) // above the experiment's number
	}
	if within(n.common, store) {
		store = n.common
	}
	id, _ := identifyTitle(title)
	ofGroup, above := identify(group), identify(strings.Trim(n.relative(store), "./"))
	id.Label = path.Join(above.Label, ofGroup.Label, strings.TrimPrefix(id.Label, ofGroup.Label))
	ofGroup.Seed = nil
	return id.or(ofGroup).or(above).or(Identity{Task: identify(project).Task})
}

// useTitles calls each of a tracker's runs by its name there, unless another has that name too.
func useTitles(drafts []*draft, runs []*Run) {
	titled := map[string][]*Run{}
	for i, run := range runs {
		if title, _, ok := setting[string](run.Settings, trackerTitles...); ok && drafts[i].isTracked() {
			name := path.Join(folderOf(run.Folder), Portable(title))
			titled[name] = append(titled[name], run)
		}
	}
	for name, runs := range titled {
		if len(runs) == 1 {
			runs[0].Name = name
		}
	}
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
				run.Guesses = append(run.Guesses, Guess{What: GuessedTask, Chosen: "a folder that lies beside those of tasks"})
				rest := path.Join(folderOf(folder), strings.TrimPrefix(run.Name, folder))
				if id := identify(n.relative(strings.TrimSuffix(rest, path.Ext(rest)))); within(run.Name, folder) {
					run.Label, run.Seed = id.Label, cmp.Or(id.Seed, run.Seed)
				}
			}
		}
	}
}
