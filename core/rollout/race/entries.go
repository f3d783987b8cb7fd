package race

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// MaxCandidates is the most policies in one contest.
const MaxCandidates = 5000

// ErrUnlike refuses a race that could have no verdict.
var ErrUnlike = errors.New("a race needs policies for one environment with the same arguments, or one set of motions")

// Candidate describes a policy.
type Candidate struct {
	Policy    string         `json:"policy"` // its id on a server
	Name      string         `json:"name"`
	SHA256    string         `json:"sha256,omitempty"` // of the user's file
	Env       string         `json:"env"`
	EnvArgs   map[string]any `json:"env_args,omitempty"`
	ModelHash string         `json:"model_hash,omitempty"` // of its environment's files
	Iteration int            `json:"iteration"`
	Frames    int64          `json:"frames"`
	Greedy    bool           `json:"greedy,omitempty"` // it must not be sampled
	Notices   []string       `json:"notices,omitempty"`
}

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
	return rules{Candidates: n, Episodes: s.Settings.Episodes, Race: s.Race}.MostEpisodes(0, n) + s.Settings.Episodes
}

// Entries checks policies one by one, so that they need not all be in memory.
type Entries struct {
	Spec
	// Unlike is set if the policies cannot be compared.
	Unlike bool `json:"unlike,omitempty"`

	first *policy.Definition
}

// Add enters a policy. It takes from who only what the policy does not tell.
func (e *Entries) Add(who Candidate, p *policy.Policy) {
	d := p.Definition().With(e.Settings.Env, e.Settings.EnvArgs)
	if made, err := envs.Make(d, envs.Options{}); err == nil { // which drops the arguments that are defaults
		d = made.Definition
	}
	who.Env, who.EnvArgs, who.Iteration, who.Frames = d.ID, d.Args, p.Iteration, p.Frames
	who.ModelHash, who.Notices = d.FilesHash(), slices.Clip(who.Notices)
	if motions := len(d.Motions()); e.Settings.Episodes < int64(motions) {
		who.note(fmt.Sprintf("only %d of the %d motions are played, since each takes an episode: play more", e.Settings.Episodes, motions))
	}
	if who.Greedy && e.Settings.Stochastic {
		who.note("its file gives no distribution of actions that can be sampled, so it was played greedily")
	}
	if e.first == nil {
		e.first = &d
	}
	e.Unlike = e.Unlike || !e.first.Equal(d)
	e.Policies = append(e.Policies, who)
}

func (c *Candidate) note(notice string) {
	if !slices.Contains(c.Notices, notice) {
		c.Notices = append(c.Notices, notice)
	}
}
