// Package contest evaluates one policy or many, keeps their leaderboard and gives the verdict. The command line plays it on this
// machine and the server on its workers, to the same result.
package contest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
)

// ErrUnlike refuses a race that could have no verdict.
var ErrUnlike = errors.New("a race needs policies for one environment, or one set of motions")

// Candidate describes a policy.
type Candidate struct {
	Policy    string   `json:"policy"` // its id on a server
	Name      string   `json:"name"`
	SHA256    string   `json:"sha256,omitempty"` // of the user's file
	Env       string   `json:"env"`
	Iteration int      `json:"iteration"`
	Frames    int64    `json:"frames"`
	Greedy    bool     `json:"greedy,omitempty"` // it must not be sampled
	Notices   []string `json:"notices,omitempty"`
}

// Mimics reports whether the policy follows a motion, so that its score is its pose error.
func (c Candidate) Mimics() bool { return c.Env == policy.MimicEnv }

// Spec is what to evaluate.
type Spec struct {
	Policies []Candidate      `json:"policies"`
	Settings rollout.Settings `json:"settings"`
	Race     bool             `json:"race,omitempty"`
}

// Episodes is the most that the policies play if they can be compared, with all rounds and the winner's fresh ones.
func (s Spec) Episodes() int64 {
	n := len(s.Policies)
	if n == 1 {
		return s.Settings.Episodes
	}
	return race.Contest{Candidates: n, Episodes: s.Settings.Episodes, Race: s.Race}.MostEpisodes(0, n) + s.Settings.Episodes
}

// Entries checks policies one by one, so that they need not all be in memory.
type Entries struct {
	Spec
	// Unlike is set if the policies cannot be compared.
	Unlike bool `json:"unlike,omitempty"`

	task []byte
}

// Add enters a policy. It takes from who only what the policy does not tell.
func (e *Entries) Add(who Candidate, p *policy.Policy) {
	who.Env, who.Iteration, who.Frames = cmp.Or(e.Settings.Env, p.Env), p.Iteration, p.Frames
	who.Notices = slices.Clip(who.Notices)
	task := []byte(who.Env)
	if p.Task != nil {
		if task = p.Task.Encode(); e.Settings.Episodes < int64(len(p.Task.Clips)) {
			who.note(fmt.Sprintf("only %d of the %d motions are played, since each takes an episode: play more", e.Settings.Episodes, len(p.Task.Clips)))
		}
	}
	if who.Greedy && e.Settings.Stochastic {
		who.note("its file gives no distribution of actions that can be sampled, so it was played greedily")
	}
	if e.task == nil {
		e.task = task
	}
	e.Unlike = e.Unlike || !slices.Equal(e.task, task)
	e.Policies = append(e.Policies, who)
}

func (c *Candidate) note(notice string) {
	if !slices.Contains(c.Notices, notice) {
		c.Notices = append(c.Notices, notice)
	}
}

// A Play is one candidate's part in a round.
type Play struct {
	Index    int
	Settings rollout.Settings
	Fresh    bool // it scores the winner again

	// A Player calls these. Show takes a result, which may be partial, any number of times. Fail withdraws the candidate.
	Show func(*rollout.Result)
	Fail func(error)
}

// A Player plays a round. Its error ends the contest, which keeps the results that were shown.
type Player func([]Play) error

// Contest is the state of an evaluation. Its methods must not overlap, but a Player may call them.
type Contest struct {
	// Results has each candidate's result on the most episodes, or nil.
	Results []*rollout.Result

	board   Board
	rules   race.Contest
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
	c.rules = race.Contest{Candidates: len(e.Policies), Episodes: e.Settings.Episodes, Race: e.Race && c.compare}
	c.board = Board{Settings: e.Settings, Race: c.rules.Race, LowerIsBetter: !e.Unlike && e.Policies[0].Mimics(), Round: 1, Rounds: len(c.rules.Rounds())}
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
func (c *Contest) Run(play Player) error {
	c.rules.Play = func(round int, candidates []int, episodes int64) ([]*race.Sample, error) {
		c.board.Round = round + 1
		c.expect(round, len(candidates))
		for i := range c.board.Rows {
			if row := &c.board.Rows[i]; row.State != Failed {
				row.State = Dropped
			}
		}
		results, err := c.round(play, candidates, episodes, false)
		samples := make([]*race.Sample, len(results))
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

// confirm scores the winner on fresh episodes, and gives the verdict.
func (c *Contest) confirm(play Player, v *race.Verdict) error {
	c.ahead = c.rules.Episodes
	winner := &c.board.Rows[v.Winner]
	results, err := c.round(play, []int{v.Winner}, c.rules.Episodes, true)
	if err == nil && results[0] == nil {
		err = fmt.Errorf("%s: %s", winner.Name, winner.Error)
	}
	if err != nil {
		return err
	}
	fresh := Fresh{c.board.Settings.Seed + 1, results[0].Episodes, jsonnum.Float(results[0].Score()), jsonnum.Float(sampleOf(results[0]).StandardError())}
	c.board.Verdict = &Verdict{v.Winner, append([]int{}, v.Tied...), Grounds{v.Undecided, race.Confidence, fresh, c.rules.Race, c.past.Episodes}}
	for _, i := range v.Tied {
		c.board.Rows[i].State = Tied
	}
	winner.State, c.ahead = Winner, 0
	return nil
}

// round returns each candidate's result, or nil for one that failed.
func (c *Contest) round(play Player, candidates []int, episodes int64, fresh bool) ([]*rollout.Result, error) {
	results, plays := make([]*rollout.Result, len(candidates)), make([]Play, len(candidates))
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
		plays[at] = Play{i, settings, fresh, show, fail}
	}
	c.latest = results
	err := play(plays)
	played, most := c.Progress()
	c.past, c.latest, c.ahead = played, nil, most-played.Episodes
	return results, err
}
