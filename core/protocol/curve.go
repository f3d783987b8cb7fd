package protocol

import (
	"bufio"
	"bytes"
	"fmt"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

// A learningCurveRequest has a body's checkpoints or, as its data, its train log and then its eval log.
type learningCurveRequest struct {
	Checkpoints []train.Checkpoint `json:"checkpoints"`
	Env         string             `json:"env"`
	EvalAt      int                `json:"eval_at"`
}

type learningCurveResult struct {
	Figure *figure `json:"figure"`
}

// learningCurve draws the score that ranks the environment's policies.
func learningCurve(r *request) (reply, error) {
	var ask learningCurveRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	if ask.EvalAt < 0 || ask.EvalAt > len(r.Data) {
		return reply{}, fmt.Errorf("eval_at is %d, outside the %d bytes of data", ask.EvalAt, len(r.Data))
	}
	score := envs.ScoreOf(ask.Env)
	exploring, greedy := chart.NewLine(0, "Training episodes", nil, nil), chart.NewLine(1, "Greedy evaluation", nil, nil)
	for _, point := range ask.Checkpoints {
		line := &exploring
		if point.Eval {
			line = &greedy
		}
		line.X, line.Y = append(line.X, float64(point.Frame)), append(line.Y, point.Score(score))
	}
	for line, log := range map[*chart.Line][]byte{&exploring: r.Data[:ask.EvalAt], &greedy: r.Data[ask.EvalAt:]} {
		if err := extend(line, log, train.ScoreColumn(score)); err != nil {
			return reply{}, err
		}
	}
	var data attachments
	drawn, err := attachFigure(&data, chart.Figure{
		Title: "Learning curve", XLabel: "environment steps", YLabel: score.Label,
		Lines: []chart.Line{exploring.Thin(chart.MaxPoints), greedy.Thin(chart.MaxPoints)},
	})
	return reply{learningCurveResult{drawn}, data}, err
}

// extend adds a column of a session's log, which may be empty, to a line.
func extend(line *chart.Line, log []byte, column string) error {
	if len(log) == 0 {
		return nil
	}
	read, err := table.Read(table.NewLines(bufio.NewReader(bytes.NewReader(log))), table.Options{Decimal: '.'}, &table.Problems{})
	if err != nil {
		return err
	}
	if x, y := read.Numeric("frame"), read.Numeric(column); x != nil && y != nil {
		for _, point := range table.Pairs(x, y) {
			line.X, line.Y = append(line.X, point[0]), append(line.Y, point[1])
		}
	}
	return nil
}
