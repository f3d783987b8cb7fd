package outcome

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/share"
)

// A Contest is a comparison of policies that has ended.
type Contest struct {
	Title string `json:"title"`
	// Policies counts the candidates, of which a reduced Board lists only the first. It then leaves out those that failed.
	Policies int `json:"policies"`
	// Tied counts the candidates that cannot be told from the winner and are not listed.
	Tied  int   `json:"tied,omitempty"`
	Board Board `json:"board"`
}

// A Board is a job's leaderboard. docs/reference/protocol.md describes its fields.
type Board struct {
	Settings      rollout.Settings `json:"settings"`
	Race          bool             `json:"race"`
	LowerIsBetter bool             `json:"lower_is_better"`
	Round         int              `json:"round"`
	Rounds        int              `json:"rounds"`
	Rows          []Row            `json:"rows"` // best first
	Verdict       *race.Verdict    `json:"verdict,omitempty"`
}

// A Row is one candidate.
type Row struct {
	Index     int            `json:"index"`
	Name      string         `json:"name"`
	SHA256    string         `json:"sha256"`
	Env       string         `json:"env"`
	EnvArgs   map[string]any `json:"env_args,omitempty"`
	Iteration int            `json:"iteration"`
	Frames    int64          `json:"frames"`
	Greedy    bool           `json:"greedy,omitempty"`
	State     string         `json:"state"`
	Episodes  int64          `json:"episodes"`
	Partial   bool           `json:"partial,omitempty"`
	Score     jsonnum.Float  `json:"score"`
	Low       jsonnum.Float  `json:"low"`
	High      jsonnum.Float  `json:"high"`
}

var states = []string{race.Waiting, race.Playing, race.Dropped, race.Tied, race.Winner, race.Done, race.Failed}

// Pack returns the payload. Given a room in characters that the whole exceeds, it keeps the winner's hash alone and
// as many of the first rows as fit, and returns their number, which is otherwise 0.
func (c Contest) Pack(room int) (payload []byte, rows int, err error) {
	c.Title, c.Policies = unrooted(c.Title)[0], max(c.Policies, len(c.Board.Rows))
	if err := c.check(); err != nil {
		return nil, 0, err
	}
	c.Board.Rows = slices.Clone(c.Board.Rows)
	names := make([]string, len(c.Board.Rows))
	for i, row := range c.Board.Rows {
		names[i] = row.Name
	}
	for i, name := range unrooted(names...) {
		c.Board.Rows[i].Name = name
	}
	tooLong := func(c Contest) bool {
		if payload, err = write(c, nil); err != nil || room == 0 {
			return false
		}
		text, refusal := share.Encode(share.Verdict, payload)
		return refusal != nil || len(text) > room
	}
	if !tooLong(c.first(len(names))) {
		return payload, 0, err
	}
	played := slices.DeleteFunc(slices.Clone(c.Board.Rows), func(r Row) bool { return r.State == race.Failed })
	if len(played) > 0 {
		c.Policies, c.Board.Rows = c.Policies-len(names)+len(played), played
	}
	winner := max(0, slices.IndexFunc(c.Board.Rows, c.won))
	for i := range c.Board.Rows {
		if i != winner {
			c.Board.Rows[i].SHA256 = ""
		}
	}
	rows = max(winner+1, sort.Search(len(c.Board.Rows), func(n int) bool { return tooLong(c.first(n + 1)) }))
	tooLong(c.first(rows))
	return payload, rows, err
}

// first returns the contest with only so many rows.
func (c Contest) first(rows int) Contest {
	c.Board.Rows = c.Board.Rows[:rows]
	if c.Board.Verdict != nil {
		listed := map[int]bool{}
		for _, row := range c.Board.Rows {
			listed[row.Index] = true
		}
		v := *c.Board.Verdict
		v.Indistinguishable = slices.DeleteFunc(slices.Clone(v.Indistinguishable), func(index int) bool { return !listed[index] })
		c.Tied, c.Board.Verdict = c.Tied+len(c.Board.Verdict.Indistinguishable)-len(v.Indistinguishable), &v
	}
	return c
}

func (c Contest) won(row Row) bool {
	return c.Board.Verdict != nil && row.Index == c.Board.Verdict.Winner
}

// OpenContest reads and checks a payload. The verdict gets a negative index for each tied candidate that is not listed.
func OpenContest(payload []byte) (*Contest, error) {
	var c Contest
	if _, err := read(payload, &c); err != nil {
		return nil, err
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	for v := c.Board.Verdict; v != nil && c.Tied > 0; c.Tied-- {
		v.Indistinguishable = append(v.Indistinguishable, -c.Tied)
	}
	return &c, nil
}

func (c Contest) check() error {
	rows, v := c.Board.Rows, c.Board.Verdict
	switch {
	case len(rows) == 0 || len(rows) > c.Policies || c.Policies > race.MaxCandidates:
		return fmt.Errorf("a shared verdict lists from 1 to %d policies, and this lists %d of %d", race.MaxCandidates, len(rows), c.Policies)
	case slices.ContainsFunc(rows, func(r Row) bool { return !slices.Contains(states, r.State) }):
		return errors.New("a policy of the shared verdict is in no known state")
	case v != nil && (!slices.ContainsFunc(rows, c.won) || c.Tied < 0 || c.Tied >= c.Policies-len(v.Indistinguishable)):
		return errors.New("the shared verdict names policies that it does not have")
	}
	return nil
}
