package analysis

import (
	"bufio"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
)

// scale maps a task's low score to 0 and its high score to 1.
type scale struct{ low, high float64 }

func (s scale) of(score float64) float64 { return (score - s.low) / (s.high - s.low) }

var (
	notInTaskKey = regexp.MustCompile(`[^\pL\pN]`)
	// taskDressing is what an environment's id adds to the name of a game or task.
	taskDressing = regexp.MustCompile(`^ALE/|(NoFrameskip|Deterministic)?-v\d+$`)
)

func taskKey(task string) string { return notInTaskKey.ReplaceAllString(table.Key(task), "") }

// parseBaselines reads a table of task, low score and high score.
func parseBaselines(text string) (map[string]scale, error) {
	if text == "" {
		return nil, nil
	}
	decoded := transform.NewReader(strings.NewReader(text), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	var problems table.Problems
	t, err := table.Read(table.NewLines(bufio.NewReader(decoded)), table.Options{}, &problems)
	if list := problems.List(); list != nil {
		return nil, optionError("baselines, line %d: %s", list[0].Line, list[0].Message)
	}
	errShape := optionError("the baselines must be a table of task, low score and high score")
	if err != nil {
		return nil, errShape
	}
	names := those(t.Columns, (*table.Column).IsText)
	scores := those(t.Columns, func(c *table.Column) bool { return c.Len() > 0 && !c.IsText() && c.Name != "" })
	low, high := t.Numeric("low", "random", "min", "random_score", "low_score"), t.Numeric("high", "human", "max", "expert", "human_score", "high_score")
	if len(scores) == 2 && (low == nil || high == nil) {
		if low, high = scores[0], scores[1]; t.Numeric("random", "low", "min") == high {
			low, high = high, low
		}
	}
	if len(names) == 0 || low == nil || high == nil {
		return nil, errShape
	}
	labels, codes := cmp.Or(t.Find("task", "game", "env"), names[0]).Categories(t.Rows)
	lows, highs, scales := low.Dense(t.Rows), high.Dense(t.Rows), map[string]scale{}
	for row, code := range codes {
		task, s := labels[code], scale{lows[row], highs[row]}
		if !stats.Finite(s.high-s.low) || s.low == s.high {
			return nil, optionError("baselines, line %d: %q needs two different finite scores", t.Line(row), task)
		}
		if earlier, ok := scales[taskKey(task)]; ok && earlier != s {
			return nil, optionError("baselines, line %d: %q is listed again with other scores", t.Line(row), task)
		}
		scales[taskKey(task)] = s
	}
	return scales, nil
}

func hasScore(m *member) bool   { return m.Score != nil }
func scoreOf(m *member) float64 { return float64(*m.Score) }

// dmControl matches the tasks of the DeepMind Control Suite, however their two parts are joined.
var dmControl = regexp.MustCompile(`^(dmcontrol|dmc|dm)?(acrobotswingup|ballincupcatch|cupcatch|cartpole(balance|swingup|twopoles|threepoles)|cheetahrun|` +
	`dog(stand|walk|trot|run|fetch)|finger(spin|turneasy|turnhard)|fish(upright|swim)|hopper(stand|hop)|humanoid(cmu)?(stand|walk|run)|` +
	`manipulator(bring|insert)(ball|peg)|pendulumswingup|pointmass(easy|hard)|quadruped(walk|run|escape|fetch)|reacher(easy|hard)|` +
	`stackerstack[24]|swimmerswimmer(6|15)|walker(stand|walk|run))(sparse|purestate)?(v[01])?$`)

var normalisedColumn = regexp.MustCompile(`(?i)normali[sz]ed|(^|[^a-z])(norm|hns)($|[^a-z])`)

// sharedScale says why the scores of the runs' tasks are known to be on one scale, or returns "".
func sharedScale(members []*member) string {
	all := func(test func(*member) bool) bool { return len(those(members, test)) == len(members) }
	within := func(m *member, high float64) bool { return scoreOf(m) >= 0 && scoreOf(m) <= high }
	switch {
	case all(func(m *member) bool { return normalisedColumn.MatchString(m.used.Y.Name) }):
		return "the logs name them as normalised"
	case all(func(m *member) bool { return within(m, 1) }):
		return "all lie between 0 and 1"
	case all(func(m *member) bool { return dmControl.MatchString(taskKey(m.Task)) && within(m, 1000) }):
		return "DeepMind Control's tasks all run from 0 to 1,000"
	}
	return ""
}

// normalise gives a scale to each member that can enter the aggregates.
func (a *analyser) normalise() {
	scored := those(a.members, hasScore)
	tasks, onEach := by(scored, byTask)
	baselines, _ := parseBaselines(a.options.Baselines)
	byDefault := a.options.Normalize == "" && len(tasks) > 1
	scales := map[string]*scale{}
	switch shared := sharedScale(scored); {
	case baselines != nil:
		a.Scoring.Normalisation = "(score − low) / (high − low), by each task's baselines"
		scales = a.listedScales(tasks, baselines)
	case a.options.Normalize == "minmax" || byDefault && shared == "":
		a.Scoring.Normalisation = "(score − worst) / (best − worst), over all runs on each task"
		for _, task := range tasks {
			scales[task] = a.rangeOf(onEach[task])
		}
	default:
		a.Scoring.Normalisation = "none"
		for _, task := range tasks {
			scales[task] = &scale{0, 1}
		}
		if byDefault {
			a.note("Scores are pooled across tasks as they are, since %s.", shared)
		} else if shared == "" {
			a.compareScales(tasks, onEach)
		}
	}
	for _, m := range scored {
		m.scale = scales[m.Task]
	}
}

func (a *analyser) listedScales(tasks []string, baselines map[string]scale) map[string]*scale {
	scales := map[string]*scale{}
	var unlisted []string
	for _, task := range tasks {
		if s := cmp.Or(baselines[taskKey(task)], baselines[taskKey(taskDressing.ReplaceAllString(task, ""))]); s != (scale{}) {
			scales[task] = &s
		} else {
			unlisted = append(unlisted, taskName(task))
		}
	}
	if unlisted != nil {
		a.warn("", 0, "the baselines do not list %s; those scores are left out of the aggregates", some(unlisted))
	}
	return scales
}

// rangeOf returns the scale from the worst to the best score of the runs on one task.
func (a *analyser) rangeOf(members []*member) *scale {
	scores := collect(members, scoreOf)
	low, high := slices.Min(scores), slices.Max(scores)
	switch {
	case low == high:
		a.note("All scores%s are equal, so there is no range to normalise by; they count as 0.", onTask(members[0].Task))
		return &scale{low, high + max(1, math.Abs(high))}
	case members[0].used.LowerIsBetter:
		return &scale{high, low}
	}
	return &scale{low, high}
}

// compareScales warns where raw scores of very different sizes are pooled.
func (a *analyser) compareScales(tasks []string, onEach map[string][]*member) {
	sizes := map[string]float64{}
	for _, task := range tasks {
		sizes[task] = stats.Average(collect(collect(onEach[task], scoreOf), math.Abs))
	}
	if tasks = those(tasks, func(task string) bool { return sizes[task] > 0 }); len(tasks) < 2 {
		return
	}
	bySize := func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) }
	if small, large := slices.MinFunc(tasks, bySize), slices.MaxFunc(tasks, bySize); sizes[large] > 10*sizes[small] {
		a.warn("", 0, "tasks on very different scales are pooled (scores of about %s%s and %s%s), so the largest dominate; "+
			"normalise them (--baselines or --normalize minmax)", readable(stats.Round(sizes[small], 3)), onTask(small), readable(stats.Round(sizes[large], 3)), onTask(large))
	}
}
