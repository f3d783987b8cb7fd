package protocol

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
)

func init() {
	handlers["race"] = (*Conn).race
}

// A raceRequest compares policies. Its data is their files, one after the other, which a task may follow.
type raceRequest struct {
	withTask
	Evaluation race.Spec `json:"evaluation"`
	Sizes      []int     `json:"sizes"` // of each policy's file
}

// raceState is both the progress and the result, whose data is the leaderboard as CSV.
type raceState struct {
	Board   race.Board  `json:"board"`
	Played  race.Totals `json:"played"`
	Most    int64       `json:"most"` // episodes that there can be in the end
	Partial bool        `json:"partial,omitempty"`
}

func stateOf(c *race.Contest) raceState {
	played, most := c.Progress()
	return raceState{Board: c.Board(), Played: played, Most: most}
}

// race plays a contest on the host's own back end, to the result that the command line and the server give.
func (c *Conn) race(ctx context.Context, r *request) (reply, error) {
	if c.host.Backend == nil {
		return reply{}, errors.New("nothing is raced on this connection: submit a job")
	}
	var ask raceRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	read, err := ask.reader(r.Data)
	if err != nil {
		return reply{}, err
	}
	contest, err := ask.enter(read)
	if err != nil {
		return reply{}, err
	}
	cache := rollout.Cache{Backend: c.host.Backend}
	defer cache.Close()
	var quiet time.Time // a long board takes a while to send and to draw, so it is sent less often
	err = contest.RunInTurn(ctx, func(e race.Evaluation) (*rollout.Result, error) {
		p, err := read(e.Index)
		if err != nil {
			return nil, err
		}
		return cache.Evaluate(ctx, p, e.Settings, func(within rollout.Progress) {
			if r.due() && time.Now().After(quiet) {
				began := time.Now()
				state := stateOf(contest)
				state.Played.Episodes, state.Played.Steps = state.Played.Episodes+within.Done, state.Played.Steps+within.Steps
				r.report(reply{body: state})
				quiet = time.Now().Add(min(10*time.Since(began), time.Second))
			}
		})
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		return reply{}, err
	}
	state := stateOf(contest)
	state.Partial = err != nil
	return reply{state, state.Board.CSV()}, nil
}

// reader gives a function that decodes one policy, so that they need not all be in memory twice.
func (ask raceRequest) reader(data []byte) (func(index int) (*policy.Policy, error), error) {
	data, assets, err := ask.cut(data)
	if err != nil {
		return nil, err
	}
	if n := len(ask.Evaluation.Policies); n < 1 || n > race.MaxCandidates || n != len(ask.Sizes) {
		return nil, fmt.Errorf("a race takes 1 to %d policies and the size of each, not %d and %d", race.MaxCandidates, n, len(ask.Sizes))
	}
	var files [][]byte
	for _, size := range ask.Sizes {
		if size < 0 || size > len(data) {
			return nil, errors.New("the sizes of the policies are past the request's data")
		}
		files, data = append(files, data[:size]), data[size:]
	}
	return func(index int) (*policy.Policy, error) { return decodeWith(files[index], assets) }, nil
}

// enter refuses now what would fail in a later round.
func (ask raceRequest) enter(read func(int) (*policy.Policy, error)) (*race.Contest, error) {
	entries := race.Entries{Spec: race.Spec{Settings: ask.Evaluation.Settings, Race: ask.Evaluation.Race}}
	entries.Settings.PerEpisode, entries.Settings.Record = false, false
	for i, who := range ask.Evaluation.Policies {
		p, err := read(i)
		var resolved rollout.Settings
		if err == nil {
			resolved, err = entries.Settings.Resolve(p)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", who.Name, err)
		}
		entries.Settings.Episodes = resolved.Episodes
		entries.Add(who, p)
	}
	return race.New(entries)
}
