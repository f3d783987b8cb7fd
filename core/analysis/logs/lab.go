package logs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/slmlab"
)

// Lab is the output folder of one SLM Lab experiment.
type Lab struct {
	Folder     string
	Name       string
	Generation slmlab.Generation
	Logs       []*LabLog // by trial, session and kind
	// Searched is set where the folder holds an experiment's table.
	Searched bool
	// Ours is set for a folder that Rollscope wrote.
	Ours bool

	documents map[string]map[string]any // by the stem of the file's name
}

// The kinds of session log.
const (
	KindTrain      = "train"
	KindEval       = "eval"
	KindCheckpoint = "ckpt-eval"
)

// LabLog is one log of a session.
type LabLog struct {
	Trial, Session int
	Kind           string
	File           string
	// Suffix is "_a0_e1_b0" or the like in Rollscope's space sessions, where each body has logs of its own.
	Suffix string
	Bodies []LabBody // from v4 there is one
}

// LabBody is the rows of one body. Its one curve has the frames and the returns.
type LabBody struct {
	*Sheet
	Key string // "agent,environment,body"
	Env string
}

// Document returns the saved JSON whose name is the experiment's and then the suffix, or nil.
func (l *Lab) Document(suffix string, args ...any) map[string]any {
	return l.documents[l.Name+fmt.Sprintf(suffix, args...)]
}

// TrialSpec returns the spec that a trial ran with, or nil if the folder does not hold it.
func (l *Lab) TrialSpec(trial int) map[string]any {
	if spec := l.Document("_t%d_spec", trial); spec != nil {
		return spec
	}
	for _, log := range l.Logs {
		if spec := l.Document("_t%d_s%d_spec", trial, log.Session); log.Trial == trial && spec != nil {
			return spec
		}
	}
	return l.Document("_t%d_ckpt-eval_spec", trial)
}

// Spec returns the trial's spec or, failing that, the experiment's.
func (l *Lab) Spec(trial int) map[string]any {
	if spec := l.TrialSpec(trial); spec != nil {
		return spec
	}
	return l.Document("_spec")
}

// Lookup returns the value at a key such as "agent.0.algorithm.gamma", or nil.
func Lookup(value any, key string) any {
	for name := range strings.SplitSeq(key, ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[name]
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		}
	}
	return value
}

func labFolder(name string) string {
	folder := folderOf(name)
	if strings.EqualFold(path.Base(folder), "info") {
		return folderOf(folder)
	}
	return folder
}

// gatherLabs takes SLM Lab's logs out of the files.
func gatherLabs(files []*file) (labs []*Lab) {
	documents, searched := map[string]map[string]map[string]any{}, map[[2]string]bool{}
	byName, ours := map[[2]string]*Lab{}, map[string]bool{}
	for _, f := range files {
		folder := labFolder(f.name)
		if name, ok := strings.CutSuffix(f.stem(), "_experiment_df"); ok {
			searched[[2]string{folder, name}] = true
		}
		ours[folder] = ours[folder] || f.stem() == OutputPrefix+"run"
		if documents[folder] == nil {
			documents[folder] = map[string]map[string]any{}
		}
		if f.settings != nil && isLabDocument(f.entry) {
			documents[folder][f.stem()], f.settings = f.settings, nil
		}
		if f.format != labSession.name || f.sheets == nil {
			continue
		}
		// A renamed log is an experiment of its own.
		m := labLogName.FindStringSubmatch(f.stem())
		if m == nil {
			m = []string{"", f.stem(), "0", "0", "", "", "", string(f.sheets[0].role)}
		}
		key := [2]string{folder, m[1]}
		if byName[key] == nil {
			byName[key] = &Lab{Folder: folder, Name: m[1], documents: documents[folder]}
			labs = append(labs, byName[key])
		}
		byName[key].add(f, m)
	}
	for _, l := range labs {
		l.Searched, l.Ours = searched[[2]string{l.Folder, l.Name}], ours[l.Folder]
		slices.SortStableFunc(l.Logs, func(a, b *LabLog) int {
			return cmp.Or(cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Kind, b.Kind), Compare(a.Suffix, b.Suffix))
		})
		l.Generation = generation(l.Logs[0].Bodies[0].Sheet, l.Spec(l.Logs[0].Trial))
	}
	return labs
}

// add takes a file's sheets, given the parts of its name.
func (l *Lab) add(f *file, name []string) {
	log := &LabLog{File: f.name, Suffix: name[4], Kind: cmp.Or(strings.ToLower(name[7]), KindTrain)}
	log.Trial, _ = strconv.Atoi(name[2])
	log.Session, _ = strconv.Atoi(name[3])
	sheets := f.sheets
	f.sheets = nil
	switch {
	case name[5] != "":
		log.Kind = KindCheckpoint
	case name[6] == "" && name[7] == "" && !sheets[0].Has("opt_step") && sheets[0].Has("wall_t"):
		log.Kind = KindEval // from 3.2.0
	}
	for _, other := range l.Logs {
		if other.Trial == log.Trial && other.Session == log.Session && other.Kind == log.Kind && other.Suffix == log.Suffix {
			f.err = fmt.Errorf("it is a second %s log of the session, after %s", log.Kind, other.File)
		} else if other.Bodies[0].Has("opt_step") != sheets[0].Has("opt_step") {
			f.err = fmt.Errorf("it is from another generation of SLM Lab than %s", other.File)
		}
		if f.err != nil {
			return
		}
	}
	for _, s := range sheets {
		if log.Kind == KindCheckpoint {
			s.sortByStep()
		}
		// A space session never evaluates: both of its files hold training rows.
		if log.Kind != KindTrain && len(sheets) == 1 {
			s.Curves[0].Role, s.Curves[0].Kind = Eval, Unstated
		}
		log.Bodies = append(log.Bodies, LabBody{Sheet: s, Key: cmp.Or(s.part.name, strings.NewReplacer("_a", "", "_e", ",", "_b", ",").Replace(strings.ToLower(log.Suffix)), "0,0,0")})
	}
	l.Logs = append(l.Logs, log)
}

// RunName returns the name of the run that one body of a log belongs to.
func (l *Lab) RunName(log *LabLog, body LabBody) string {
	name := path.Join(l.Folder, fmt.Sprintf("%s_t%d_s%d%s", l.Name, log.Trial, log.Session, log.Suffix))
	if len(log.Bodies) > 1 {
		name += " body " + body.Key
	}
	return name
}

// runs returns a run for each body of each session, and names each body's environment.
func (l *Lab) runs() (runs []*Run) {
	byName, settings := map[string]*Run{}, map[int]*Run{}
	for _, log := range l.Logs {
		spec := l.Spec(log.Trial)
		if settings[log.Trial] == nil {
			settings[log.Trial] = l.trialSettings(log.Trial)
		}
		for i, body := range log.Bodies {
			indices := strings.Split(body.Key, ",")
			log.Bodies[i].Env = nameIn(spec, "env", indices[1])
			name := l.RunName(log, body)
			run := byName[name]
			if run == nil {
				run = new(*settings[log.Trial])
				run.Name, run.Folder, run.Task, run.Algorithm = name, l.Folder, log.Bodies[i].Env, nameIn(spec, "agent", indices[0])
				if len(log.Bodies) == 1 && log.Suffix == "" {
					run.Seed = l.seed(log)
				}
				runs, byName[name] = append(runs, run), run
			}
			run.Sheets = append(run.Sheets, body.Sheet)
		}
	}
	return runs
}

// seed returns a session's seed. The lab saves it in the session's spec; Rollscope derives it from the trial's.
func (l *Lab) seed(log *LabLog) *int64 {
	if seed, ok := Lookup(l.Document("_t%d_s%d_spec", log.Trial, log.Session), "meta.random_seed").(float64); ok {
		return wholeNumber(seed)
	}
	if seed, ok := Lookup(l.Document("_t%d_spec", log.Trial), "meta.random_seed").(float64); ok {
		return wholeNumber(seed + 1000*float64(log.Session))
	}
	return nil
}

// trialSettings returns what the runs of a trial share.
func (l *Lab) trialSettings(trial int) *Run {
	run := &Run{Identity: Identity{Label: path.Join(l.Folder, fmt.Sprintf("%s_t%d", l.Name, trial))}}
	if spec := l.Spec(trial); spec != nil {
		run.Settings = Flatten(spec)
		run.Configuration = sieve{}.configuration(run.Settings)
		maps.DeleteFunc(run.Configuration, func(key, _ string) bool { return strings.HasPrefix(key, "meta.") || strings.HasPrefix(key, "search.") })
		if l.TrialSpec(trial) == nil {
			run.Configuration["trial"] = strconv.Itoa(trial) // its searched values are unknown
		}
	}
	return run
}

// nameIn returns the name of a spec's agent or environment, which up to v4 is one of a list.
func nameIn(spec map[string]any, kind, index string) string {
	listed, _ := Lookup(spec, kind+"."+index+".name").(string)
	single, _ := Lookup(spec, kind+".name").(string)
	return cmp.Or(listed, single)
}
