// Package race finds the best of several candidates that play the same episodes. docs/picking.md gives the method.
package race

import (
	"cmp"
	"errors"
	"slices"
)

// Confidence is the least chance that every candidate which a verdict rules out is truly worse than the one that beat it.
const Confidence = 0.95

const (
	firstRound = 400 // episodes, or fewer if the budget is small
	growth     = 4
	// A round costs at most this many budgets, or as much as the first round.
	finalists = 4
)

// Contest is a comparison of candidates, which are numbered from 0.
type Contest struct {
	Candidates int
	// Episodes is what each candidate plays or, in a Race, each that is not dropped.
	Episodes int64
	Race     bool
	// Play evaluates each candidate of a round on the first so many episodes. A nil sample withdraws its candidate.
	Play func(round int, candidates []int, episodes int64) ([]*Sample, error)
}

// Verdict is the outcome of a contest.
type Verdict struct {
	Winner int
	// Tied are the others that cannot be told from the winner, best first.
	Tied []int
	// Undecided counts those among them that a race dropped only to keep to its cost.
	Undecided int
}

// entrant is a candidate, with its sample from each round that it played.
type entrant struct {
	number  int
	samples []*Sample
}

func (e *entrant) latest() *Sample { return e.samples[len(e.samples)-1] }

// bestFirst leaves NaN last, and equals in the order of their numbers.
func bestFirst(a, b *entrant) int {
	return cmp.Or(cmp.Compare(b.latest().Mean, a.latest().Mean), cmp.Compare(a.number, b.number))
}

// Rounds lists how many episodes are played in each round.
func (c Contest) Rounds() (rounds []int64) {
	for n := min(firstRound, max(25, c.Episodes/(growth*growth))); c.Race && 2*n <= c.Episodes; n *= growth {
		rounds = append(rounds, n)
	}
	return append(rounds, c.Episodes)
}

// room is how many candidates may enter a round of so many episodes.
func (c Contest) room(episodes int64) int {
	return int(max(finalists*c.Episodes, int64(c.Candidates)*c.Rounds()[0]) / episodes)
}

// MostEpisodes bounds what is played from the start of a round on, if so many candidates enter it.
func (c Contest) MostEpisodes(round, candidates int) (most int64) {
	for _, episodes := range c.Rounds()[round:] {
		most += int64(min(candidates, c.room(episodes))) * episodes
	}
	return most
}

// Run plays the contest. It stops at the first error of Play.
func (c Contest) Run() (*Verdict, error) {
	var field, cut []*entrant
	for number := range c.Candidates {
		field = append(field, &entrant{number: number})
	}
	rounds := c.Rounds()
	// Bonferroni's share for each ordered pair in each round, since the data choose which pairs are compared.
	level := (1 - Confidence) / float64(c.Candidates) / float64(c.Candidates-1) / float64(len(rounds))
	for round, episodes := range rounds {
		if len(field) == 1 && len(cut) == 0 && round < len(rounds)-1 {
			continue
		}
		var numbers []int
		for _, e := range field {
			numbers = append(numbers, e.number)
		}
		samples, err := c.Play(round, numbers, episodes)
		if err != nil {
			return nil, err
		}
		for i, e := range field {
			e.samples = append(e.samples, samples[i])
		}
		if field = slices.DeleteFunc(field, func(e *entrant) bool { return e.latest() == nil }); len(field) == 0 {
			return nil, errors.New("no candidate could be evaluated")
		}
		slices.SortFunc(field, bestFirst)
		leader := field[0]
		field = slices.DeleteFunc(field, func(e *entrant) bool { return e != leader && beats(leader.latest(), e.latest(), level) })
		if round < len(rounds)-1 {
			room := min(len(field), c.room(rounds[round+1]))
			field, cut = field[:room], append(cut, field[room:]...)
		}
	}
	winner := field[0]
	cut = slices.DeleteFunc(cut, func(e *entrant) bool { return beats(winner.samples[len(e.samples)-1], e.latest(), level) })
	verdict := &Verdict{Winner: winner.number, Undecided: len(cut)}
	for _, e := range slices.SortedFunc(slices.Values(slices.Concat(field[1:], cut)), bestFirst) {
		verdict.Tied = append(verdict.Tied, e.number)
	}
	return verdict, nil
}
