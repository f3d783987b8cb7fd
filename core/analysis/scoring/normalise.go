package scoring

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// dmControl matches the tasks of the DeepMind Control Suite, however their two parts are joined.
var dmControl = regexp.MustCompile(`^(dmcontrol|dmc|dm)?(acrobotswingup|ballincupcatch|cupcatch|cartpole(balance|swingup|twopoles|threepoles)|cheetahrun|` +
	`dog(stand|walk|trot|run|fetch)|finger(spin|turneasy|turnhard)|fish(upright|swim)|hopper(stand|hop)|humanoid(cmu)?(stand|walk|run)|` +
	`manipulator(bring|insert)(ball|peg)|pendulumswingup|pointmass(easy|hard)|quadruped(walk|run|escape|fetch)|reacher(easy|hard)|` +
	`stackerstack[24]|swimmerswimmer(6|15)|walker(stand|walk|run))(sparse|purestate)?(v[01])?$`)

var normalisedColumn = regexp.MustCompile(`(?i)normali[sz]ed|(^|[^a-z])(norm|hns)($|[^a-z])`)

// sharedScale says why the scores of the runs' tasks are known to be on one scale, or returns "".
func sharedScale(runs []*runset.Run) string {
	all := func(test func(*runset.Run) bool) bool { return len(collect.Filter(runs, test)) == len(runs) }
	within := func(run *runset.Run, high float64) bool {
		return runset.ScoreOf(run) >= 0 && runset.ScoreOf(run) <= high
	}
	switch {
	case all(func(run *runset.Run) bool { return normalisedColumn.MatchString(run.Returns.Y.Name) }):
		return "the logs name them as normalised"
	case all(func(run *runset.Run) bool { return within(run, 1) }):
		return "all lie between 0 and 1"
	case all(func(run *runset.Run) bool { return dmControl.MatchString(view.TaskKey(run.Task)) && within(run, 1000) }):
		return "DeepMind Control's tasks all run from 0 to 1,000"
	}
	return ""
}

// normalise gives a scale to each run that can enter the aggregates.
func (res *Result) normalise() {
	scored := collect.Filter(res.Runs, runset.HasScore)
	tasks, onEach := collect.By(scored, runset.ByTask)
	baselines, _ := view.ParseBaselines(res.options.Baselines)
	byDefault := res.options.Normalize == "" && len(tasks) > 1
	scales := map[string]*view.Range{}
	switch shared := sharedScale(scored); {
	case baselines != nil:
		res.Scoring.Normalisation = "(score − low) / (high − low), by each task's baselines"
		scales = res.listedScales(tasks, baselines)
	case res.options.Normalize == "minmax" || byDefault && shared == "":
		res.Scoring.Normalisation = "(score − worst) / (best − worst), over all runs on each task"
		for _, task := range tasks {
			scales[task] = res.rangeOf(onEach[task])
		}
	default:
		res.Scoring.Normalisation = "none"
		for _, task := range tasks {
			scales[task] = &view.Range{Low: 0, High: 1}
		}
		if byDefault {
			res.Note("Scores are pooled across tasks as they are, since %s.", shared)
		} else if shared == "" {
			res.compareScales(tasks, onEach)
		}
	}
	for _, run := range scored {
		run.Scale = scales[run.Task]
	}
}

func (res *Result) listedScales(tasks []string, baselines map[string]view.Range) map[string]*view.Range {
	scales := map[string]*view.Range{}
	var unlisted, incomplete []string
	for _, task := range tasks {
		exact, hasExact := baselines[view.TaskKey(task)]
		bare, hasBare := baselines[view.TaskKey(view.TaskDressing.ReplaceAllString(task, ""))]
		switch s := cmp.Or(exact, bare); {
		case s != view.Range{}:
			scales[task] = &s
		case hasExact || hasBare:
			incomplete = append(incomplete, phrase.TaskName(task))
		default:
			unlisted = append(unlisted, phrase.TaskName(task))
		}
	}
	if incomplete != nil {
		res.Warn("", 0, "in the baselines, the low or high score of %s is empty or not a number; those scores are left out of the aggregates", phrase.Some(incomplete))
	}
	if unlisted != nil {
		res.Warn("", 0, "the baselines do not list %s; those scores are left out of the aggregates", phrase.Some(unlisted))
	}
	return scales
}

// rangeOf returns the scale from the worst to the best score of the runs on one task.
func (res *Result) rangeOf(runs []*runset.Run) *view.Range {
	scores := collect.Map(runs, runset.ScoreOf)
	low, high := slices.Min(scores), slices.Max(scores)
	switch {
	case low == high:
		res.Note("All scores%s are equal, so there is no range to normalise by; they count as 0.", phrase.OnTask(runs[0].Task))
		return &view.Range{Low: low, High: high + max(1, math.Abs(high))}
	case runs[0].Returns.LowerIsBetter:
		return &view.Range{Low: high, High: low}
	}
	return &view.Range{Low: low, High: high}
}

// compareScales warns where raw scores of very different sizes are pooled.
func (res *Result) compareScales(tasks []string, onEach map[string][]*runset.Run) {
	sizes := map[string]float64{}
	for _, task := range tasks {
		sizes[task] = stats.Average(collect.Map(collect.Map(onEach[task], runset.ScoreOf), math.Abs))
	}
	tasks = collect.Filter(tasks, func(task string) bool { return sizes[task] > 0 })
	if len(tasks) < 2 {
		return
	}
	bySize := func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) }
	if small, large := slices.MinFunc(tasks, bySize), slices.MaxFunc(tasks, bySize); sizes[large] > 10*sizes[small] {
		res.Warn("", 0, "tasks on very different scales are pooled (scores of about %s%s and %s%s), so the largest dominate; "+
			"normalise them (--baselines or --normalize minmax)", phrase.Readable(stats.Round(sizes[small], 3)), phrase.OnTask(small), phrase.Readable(stats.Round(sizes[large], 3)), phrase.OnTask(large))
	}
}
