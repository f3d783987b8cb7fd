// Package race evaluates one policy or many on the same episodes, keeps their leaderboard and gives the verdict. The command line, the
// browser and the server's workers all play it, to the same result. docs/reference/evaluation.md gives the method.
package race

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// An Evaluation is one candidate's part in a round.
type Evaluation struct {
	Index    int
	Settings rollout.Settings
	Fresh    bool // it scores the winner again

	// A Runner calls these. Show takes a result, which may be partial, any number of times. Fail withdraws the candidate.
	Show func(*rollout.Result)
	Fail func(error)
}

// A Runner plays a round. Its error ends the contest, which keeps the results that were shown.
type Runner func([]Evaluation) error

// Contest is the state of an evaluation. Its methods must not overlap, but a Runner may call them.
type Contest struct {
	// Results has each candidate's result on the most episodes, or nil.
	Results []*rollout.Result

	board   Board
	rules   rules
	compare bool
	latest  []*rollout.Result // of the round in play
	past    Totals            // of the rounds before it
	ahead   int64             // bounds the episodes from its start on
}

// Totals count all that was played.
type Totals struct {
	Episodes int64   `json:"episodes"`
	Steps    int64   `json:"steps"`
	Seconds  float64 `json:"seconds"` // spent playing
}

// New sets up a contest among at least one policy.
func New(e Entries) (*Contest, error) {
	if e.Unlike && e.Race {
		return nil, ErrUnlike
	}
	c := &Contest{Results: make([]*rollout.Result, len(e.Policies)), compare: !e.Unlike && len(e.Policies) > 1}
	c.rules = rules{Candidates: len(e.Policies), Episodes: e.Settings.Episodes, Race: e.Race && c.compare}
	lower := !e.Unlike && envs.ScoreOf(e.Policies[0].Env).Direction == policy.Lower
	c.board = Board{Settings: e.Settings, Race: c.rules.Race, LowerIsBetter: lower, Round: 1, Rounds: len(c.rules.Rounds())}
	if e.Unlike {
		c.board.Notices = []string{"there is no verdict, since the policies are for different environments or motions"}
	}
	nan := jsonnum.Float(math.NaN())
	for i, who := range e.Policies {
		c.board.Rows = append(c.board.Rows, Row{Candidate: who, Index: i, State: Waiting, Score: nan, Low: nan, High: nan})
	}
	c.expect(0, len(e.Policies))
	return c, nil
}

func (c *Contest) expect(round, candidates int) {
	if c.ahead = c.rules.MostEpisodes(round, candidates); c.compare {
		c.ahead += c.rules.Episodes
	}
}

// Progress returns what was played so far, and the most episodes that there can be in the end.
func (c *Contest) Progress() (played Totals, most int64) {
	played = c.past
	for _, r := range c.latest {
		if r != nil {
			played.Episodes, played.Steps = played.Episodes+r.Episodes, played.Steps+r.Steps
			played.Seconds += float64(r.Metrics["eval/epoch_eval_time"])
		}
	}
	return played, max(played.Episodes, c.past.Episodes+c.ahead)
}

// Run plays the contest, and returns the first error of play. It is also an error if no candidate could be evaluated.
func (c *Contest) Run(play Runner) error {
	c.rules.Play = func(round int, candidates []int, episodes int64) ([]*sample, error) {
		c.board.Round = round + 1
		c.expect(round, len(candidates))
		for i := range c.board.Rows {
			if row := &c.board.Rows[i]; row.State != Failed {
				row.State = Dropped
			}
		}
		results, err := c.round(play, candidates, episodes, false)
		samples := make([]*sample, len(results))
		for i, r := range results {
			if r != nil {
				samples[i] = sampleOf(r)
			}
		}
		return samples, err
	}
	verdict, err := c.rules.Run()
	standing := slices.DeleteFunc(slices.Clone(c.board.Rows), func(row Row) bool { return row.State == Failed })
	if len(standing) == 0 {
		last := c.board.Rows[len(c.board.Rows)-1]
		return fmt.Errorf("%s: %s", last.Name, last.Error)
	}
	if err != nil {
		return err
	}
	if c.ahead = 0; !c.compare || len(standing) < 2 {
		return nil
	}
	return c.confirm(play, verdict)
}

// RunInTurn is Run for one evaluation after another. A candidate whose evaluation fails is withdrawn, unless ctx is done.
func (c *Contest) RunInTurn(ctx context.Context, evaluate func(Evaluation) (*rollout.Result, error)) error {
	return c.Run(func(round []Evaluation) error {
		for _, e := range round {
			c.board.Rows[e.Index].State = Playing
			result, err := evaluate(e)
			if result != nil {
				e.Show(result)
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				e.Fail(err)
			}
		}
		return nil
	})
}

// confirm scores the winner on fresh episodes, and gives the verdict.
func (c *Contest) confirm(play Runner, v *Verdict) error {
	c.ahead = c.rules.Episodes
	winner := &c.board.Rows[v.Winner]
	results, err := c.round(play, []int{v.Winner}, c.rules.Episodes, true)
	if err == nil && results[0] == nil {
		err = fmt.Errorf("%s: %s", winner.Name, winner.Error)
	}
	if err != nil {
		return err
	}
	v.EpisodesPlayed, v.Unpaired = c.past.Episodes, results[0].Unpaired
	v.Fresh = Fresh{c.board.Settings.Seed + 1, results[0].Episodes, jsonnum.Float(results[0].Score()), jsonnum.Float(sampleOf(results[0]).StandardError())}
	c.board.Verdict = v
	for _, i := range v.Indistinguishable {
		c.board.Rows[i].State = Tied
	}
	winner.State, c.ahead = Winner, 0
	return nil
}

// round returns each candidate's result, or nil for one that failed.
func (c *Contest) round(play Runner, candidates []int, episodes int64, fresh bool) ([]*rollout.Result, error) {
	results, plays := make([]*rollout.Result, len(candidates)), make([]Evaluation, len(candidates))
	for at, i := range candidates {
		row, settings := &c.board.Rows[i], c.board.Settings
		row.State, settings.Episodes, settings.Stochastic = Waiting, episodes, settings.Stochastic && !row.Greedy
		if fresh {
			settings.Seed, settings.PerEpisode = settings.Seed+1, false
		}
		show := func(r *rollout.Result) {
			if results[at], row.State = r, Playing; !r.Partial {
				row.State = Done
			}
			if !fresh && r.Episodes > row.Episodes {
				row.show(r)
				c.Results[i] = r
			}
		}
		fail := func(err error) { results[at], row.State, row.Error = nil, Failed, err.Error() }
		plays[at] = Evaluation{i, settings, fresh, show, fail}
	}
	c.latest = results
	err := play(plays)
	played, most := c.Progress()
	c.past, c.latest, c.ahead = played, nil, most-played.Episodes
	return results, err
}
