package train

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/train/agent"
)

// columns are those of SLM Lab v5. A log leaves out any after lr that stays empty.
var columns = strings.Fields(
	"total_reward total_reward_ma loss fps frame wall_t t epi opt_step lr explore_var entropy_coef entropy clip_eps alpha grad_norm " +
		"pose_error root_drift fall kl_div replay")

const (
	returnColumn    = 0
	frameColumn     = 4
	poseErrorColumn = 16
	fixedColumns    = 10
	// movingRows is the window of total_reward_ma.
	movingRows = 100
)

// log is a body's train or eval log.
type log struct {
	values []float64 // row after row
	// closed is set if the last row is there only because the run ended at its frame.
	// A run that is made longer drops that row, and so logs what an uninterrupted one would.
	closed bool
	text   [][]string // of the first rows, since a log is written many times
	// diverged holds the frames at which the file ends in rows with a return of NaN, so that no analysis takes the session for
	// an unfinished one and scores the survivors alone.
	diverged []int64
}

// divergedRow starts such a row.
const divergedRow = "nan,"

// diverge ends the log at a frame. One that has no return yet is also NaN at its planned end, or it would look like one whose
// first episode is still going on.
func (l *log) diverge(frame, planned int64) {
	scored := false
	for _, row := range l.rows() {
		frame, scored = max(frame, int64(row[frameColumn])+1), scored || !math.IsNaN(row[returnColumn])
	}
	if l.diverged = []int64{frame}; !scored && planned > frame {
		l.diverged = append(l.diverged, planned)
	}
}

func (l *log) rows() [][]float64 { return slices.Collect(slices.Chunk(l.values, len(columns))) }

// settled counts the rows that stay.
func (l *log) settled() int {
	if l.closed {
		return len(l.values)/len(columns) - 1
	}
	return len(l.values) / len(columns)
}

func (l *log) reopen() {
	l.values, l.text, l.closed = l.values[:l.settled()*len(columns)], nil, false
}

func (l *log) add(s agent.Status, elapsed time.Duration, closing bool) {
	frames, seconds := float64(s.Frames), max(elapsed, time.Microsecond).Seconds()
	l.values = append(l.values, s.Return, 0, s.Loss, math.Round(frames/seconds), frames, seconds, float64(s.Steps), float64(s.Episodes),
		float64(s.Updates), s.Rate, s.Explore, s.EntropyWeight, s.Entropy, s.Clip, s.Alpha, s.GradientNorm,
		s.PoseError, s.Drift, s.Fall, s.Divergence, s.Replay)
	l.closed = closing

	var sum, count float64
	for row := range slices.Chunk(l.values[max(0, len(l.values)-movingRows*len(columns)):], len(columns)) {
		if x := row[returnColumn]; !math.IsNaN(x) {
			sum, count = sum+x, count+1
		}
	}
	l.values[len(l.values)-len(columns)+1] = sum / count
}

// ScoreColumn is the column of a log that holds a score.
func ScoreColumn(score envs.Score) string {
	if score == envs.Return {
		return columns[returnColumn]
	}
	return score.Metric
}

// Score is the checkpoint's value of a score.
func (c Checkpoint) Score(score envs.Score) float64 {
	if ScoreColumn(score) == columns[poseErrorColumn] {
		return float64(c.PoseError)
	}
	return float64(c.Return)
}

func checkpoint(row []float64, body int, eval bool) Checkpoint {
	c := Checkpoint{Body: body, Eval: eval, Frame: int64(row[frameColumn]), Return: jsonnum.Float(row[returnColumn])}
	if !math.IsNaN(row[poseErrorColumn]) {
		c.PoseError = jsonnum.Float(row[poseErrorColumn])
	}
	return c
}

func (l *log) latest(body int, eval bool) Checkpoint {
	return checkpoint(l.values[len(l.values)-len(columns):], body, eval)
}

func (l *log) checkpoints(body int, eval bool) (all []Checkpoint) {
	for _, row := range l.rows() {
		all = append(all, checkpoint(row, body, eval))
	}
	return all
}

// csv writes the log, in which no cell needs quoting.
func (l *log) csv() []byte {
	for _, row := range l.rows()[len(l.text):] {
		cells := make([]string, len(row))
		for i, x := range row {
			switch {
			case x == math.Trunc(x) && math.Abs(x) < 1e15:
				cells[i] = strconv.FormatFloat(x, 'f', 0, 64)
			case !math.IsNaN(x):
				cells[i] = strconv.FormatFloat(x, 'g', -1, 32)
			}
		}
		l.text = append(l.text, cells)
	}
	var shown []int
	for i := range columns {
		if i < fixedColumns || slices.ContainsFunc(l.text, func(cells []string) bool { return cells[i] != "" }) {
			shown = append(shown, i)
		}
	}
	var file []byte
	for _, cells := range append([][]string{columns}, l.text...) {
		for _, i := range shown {
			file = append(append(file, cells[i]...), ',')
		}
		file[len(file)-1] = '\n'
	}
	for _, frame := range l.diverged {
		file = fmt.Appendf(file, "%s%s%d%s\n", divergedRow, strings.Repeat(",", frameColumn-1), frame, strings.Repeat(",", len(shown)-1-frameColumn))
	}
	return file
}

func (l *log) archive(ar archive.Archive) {
	ar.Doubles("rows", &l.values, archive.Rows(len(columns)))
	archive.Value(ar, "closed", &l.closed)
}
