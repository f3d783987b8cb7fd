package view

import (
	"bufio"
	"cmp"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
)

// Range maps a task's low score to 0 and its high score to 1.
type Range struct{ Low, High float64 }

// Of normalises a score.
func (s Range) Of(score float64) float64 { return (score - s.Low) / (s.High - s.Low) }

var (
	notInTaskKey = regexp.MustCompile(`[^\pL\pN]`)
	// TaskDressing is what an environment's id adds to the name of a game or task.
	TaskDressing = regexp.MustCompile(`^ALE/|(NoFrameskip|Deterministic)?-v\d+$`)
)

// TaskKey folds a task's name to its letters and digits.
func TaskKey(task string) string { return notInTaskKey.ReplaceAllString(table.Key(task), "") }

// ParseBaselines reads a table of task, low score and high score. A task whose row lacks a number has the zero Range.
func ParseBaselines(text string) (map[string]Range, error) {
	if text == "" {
		return nil, nil
	}
	decoded := transform.NewReader(strings.NewReader(text), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	var problems table.Problems
	t, err := table.Read(table.NewLines(bufio.NewReader(decoded)), table.Options{}, &problems)
	for _, problem := range problems.List() {
		if problem.Lost {
			return nil, Invalid("baselines, line %d: %s", problem.Line, problem.Message)
		}
	}
	errShape := Invalid("the baselines must be a table of task, low score and high score")
	if err != nil {
		return nil, errShape
	}
	names := collect.Filter(t.Columns, (*table.Column).IsText)
	scores := collect.Filter(t.Columns, func(c *table.Column) bool { return c.Len() > 0 && !c.IsText() && c.Name != "" })
	low := t.Numeric("low", "random", "min", "random_score", "low_score")
	high := t.Numeric("high", "human", "max", "expert", "human_score", "high_score")
	if len(scores) == 2 && (low == nil || high == nil) {
		low, high = scores[0], scores[1]
		if t.Numeric("random", "low", "min") == high {
			low, high = high, low
		}
	}
	if len(names) == 0 || low == nil || high == nil {
		return nil, errShape
	}
	labels, codes := cmp.Or(t.Find("task", "game", "env"), names[0]).Categories(t.Rows)
	lows, highs, scales := low.Dense(t.Rows), high.Dense(t.Rows), map[string]Range{}
	var incomplete []string
	for row, code := range codes {
		task, s := labels[code], Range{lows[row], highs[row]}
		if math.IsNaN(s.Low) || math.IsNaN(s.High) {
			incomplete = append(incomplete, TaskKey(task)) // a row of units, or a task with no known score
			continue
		}
		if !stats.Finite(s.High-s.Low) || s.Low == s.High {
			return nil, Invalid("baselines, line %d: %q needs two different finite scores", t.Line(row), task)
		}
		if earlier, ok := scales[TaskKey(task)]; ok && earlier != s {
			return nil, Invalid("baselines, line %d: %q is listed again with other scores", t.Line(row), task)
		}
		scales[TaskKey(task)] = s
	}
	if len(scales) == 0 {
		return nil, errShape
	}
	for _, key := range incomplete {
		if _, whole := scales[key]; !whole && key != "" {
			scales[key] = Range{}
		}
	}
	return scales, nil
}
