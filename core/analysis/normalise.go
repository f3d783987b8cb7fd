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

// normalise gives a scale to each member that can enter the aggregates.
func (a *analyser) normalise() {
	baselines, _ := parseBaselines(a.options.Baselines)
	tasks, onEach := by(those(a.members, hasScore), byTask)
	a.Scoring.Normalisation = "none"
	var unlisted []string
	sizes := map[string]float64{}
	for _, task := range tasks {
		members, s := onEach[task], scale{0, 1}
		scores := collect(members, scoreOf)
		switch {
		case baselines != nil:
			a.Scoring.Normalisation = "(score − low) / (high − low), by each task's baselines"
			if s = cmp.Or(baselines[taskKey(task)], baselines[taskKey(taskDressing.ReplaceAllString(task, ""))]); s == (scale{}) {
				unlisted = append(unlisted, taskName(task))
				continue
			}
		case a.options.Normalize == "minmax":
			a.Scoring.Normalisation = "(score − worst) / (best − worst), over all runs on each task"
			if s = (scale{slices.Min(scores), slices.Max(scores)}); s.low == s.high {
				a.warn("", 0, "all scores%s are equal, so there is no range to normalise by; they count as 0", onTask(task))
				s.high += max(1, math.Abs(s.high))
			} else if members[0].used.LowerIsBetter {
				s.low, s.high = s.high, s.low
			}
		default:
			sizes[task] = stats.Average(collect(scores, math.Abs))
		}
		for _, m := range members {
			m.scale = &s
		}
	}
	if unlisted != nil {
		a.warn("", 0, "the baselines do not list %s; those scores are left out of the aggregates", some(unlisted))
	}
	if tasks = those(tasks, func(task string) bool { return sizes[task] > 0 }); len(tasks) > 1 {
		bySize := func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) }
		if small, large := slices.MinFunc(tasks, bySize), slices.MaxFunc(tasks, bySize); sizes[large] > 10*sizes[small] {
			a.warn("", 0, "tasks on very different scales are pooled (scores of about %s%s and %s%s), so the largest dominate; "+
				"normalise them (--baselines or --normalize minmax)", readable(stats.Round(sizes[small], 3)), onTask(small), readable(stats.Round(sizes[large], 3)), onTask(large))
		}
	}
}
