package race

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/rollout"
)

// Board is the standing of a contest. docs/reference/protocol.md describes its fields.
type Board struct {
	Settings      rollout.Settings `json:"settings"`
	Race          bool             `json:"race"`
	LowerIsBetter bool             `json:"lower_is_better"`
	Round         int              `json:"round"` // from 1
	Rounds        int              `json:"rounds"`
	Rows          []Row            `json:"rows"` // the winner, and then the best first
	Verdict       *Verdict         `json:"verdict,omitempty"`
	Notices       []string         `json:"notices,omitempty"`
}

// The states of a row.
const (
	Waiting = "waiting"
	Playing = "playing"
	Done    = "done" // with no verdict, or ruled out by it
	Dropped = "dropped"
	Tied    = "tied"
	Winner  = "winner"
	Failed  = "failed"
)

// Row is a candidate, with its score on the most episodes that it has played.
type Row struct {
	Candidate
	Index    int              `json:"index"`
	State    string           `json:"state"`
	Error    string           `json:"error,omitempty"`
	Episodes int64            `json:"episodes"`
	Partial  bool             `json:"partial,omitempty"`
	NoReplay bool             `json:"no_replay,omitempty"`
	Score    jsonnum.Float    `json:"score"`
	Low      jsonnum.Float    `json:"low"`
	High     jsonnum.Float    `json:"high"`
	Notable  *rollout.Notable `json:"notable,omitempty"`
}

// Verdict names candidates by their index.
type Verdict struct {
	Winner            int   `json:"winner"`
	Indistinguishable []int `json:"indistinguishable"` // from the winner, best first
	Grounds
}

// Grounds are the figures of a verdict.
type Grounds struct {
	Undecided      int     `json:"undecided"` // among those, how many a race dropped only to keep to its cost
	Confidence     float64 `json:"confidence"`
	Fresh          Fresh   `json:"fresh"`
	Race           bool    `json:"race"`
	EpisodesPlayed int64   `json:"episodes_played"`
	Unpaired       bool    `json:"unpaired,omitempty"` // the tests were Welch's
}

// Fresh is the winner's score on episodes that played no part in its winning.
type Fresh struct {
	Seed          uint32        `json:"seed"`
	Episodes      int64         `json:"episodes"`
	Score         jsonnum.Float `json:"score"`
	StandardError jsonnum.Float `json:"standard_error"`
}

func sampleOf(r *rollout.Result) *sample {
	sign := float64(r.RankedBy().Direction)
	s := &sample{Episodes: r.Episodes, Mean: sign * r.Score(), Std: r.ScoreStd(), Unpaired: r.Unpaired}
	for _, sum := range r.Blocks {
		s.Blocks = append(s.Blocks, sign*sum)
	}
	return s
}

// show enters a result, with Student's 95% interval of its mean.
func (row *Row) show(r *rollout.Result) {
	margin := math.NaN()
	if r.Episodes > 1 {
		margin = distuv.StudentsT{Sigma: 1, Nu: float64(min(r.Episodes-1, 1e6))}.Quantile(0.975) * sampleOf(r).StandardError()
	}
	row.Episodes, row.Partial, row.Notable, row.NoReplay = r.Episodes, r.Partial, r.Notable, r.NoReplay
	row.Score, row.Low, row.High = jsonnum.Float(r.Score()), jsonnum.Float(r.Score()-margin), jsonnum.Float(r.Score()+margin)
	for _, notice := range r.Notices {
		if !slices.Contains(row.Notices, notice) {
			row.Notices = append(slices.Clip(row.Notices), notice)
		}
	}
}

func (row Row) merit() float64 {
	return float64(envs.ScoreOf(row.Env).Direction) * float64(row.Score)
}

// Board returns the present standing.
func (c *Contest) Board() Board {
	b := c.board
	b.Rows = slices.Clone(b.Rows)
	// cmp.Compare puts NaN below every number. A policy that left a race early can have a luckier mean than its winner.
	slices.SortStableFunc(b.Rows, func(x, y Row) int { return cmp.Compare(y.merit(), x.merit()) })
	if at := slices.IndexFunc(b.Rows, func(row Row) bool { return row.State == Winner }); at > 0 {
		b.Rows = slices.Concat(b.Rows[at:at+1], b.Rows[:at], b.Rows[at+1:])
	}
	return b
}

// CSV gives the rows as a table. The winner's also has its score on fresh episodes.
func (b Board) CSV() []byte {
	table := [][]string{{"rank", "name", "sha256", "frames", "state", "episodes", "partial", "score", "low", "high", "fresh_score", "fresh_standard_error"}}
	for i, row := range b.Rows {
		cells := []any{i + 1, plain.Cell(row.Name), plain.Cell(row.SHA256), row.Frames, row.State, row.Episodes, row.Partial, row.Score, row.Low, row.High, "", ""}
		if row.State == Winner && b.Verdict != nil {
			cells[10], cells[11] = b.Verdict.Fresh.Score, b.Verdict.Fresh.StandardError
		}
		table = append(table, nil)
		for _, cell := range cells {
			table[i+1] = append(table[i+1], fmt.Sprint(cell))
		}
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(table) // a buffer takes anything
	return file.Bytes()
}
