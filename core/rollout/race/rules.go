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

// rules say who plays how many episodes in each round, and who wins. Candidates are numbered from 0.
type rules struct {
	Candidates int
	// Episodes is what each candidate plays or, in a Race, each that is not dropped.
	Episodes int64
	Race     bool
	// Play evaluates each candidate of a round on the first so many episodes. A nil sample withdraws its candidate.
	Play func(round int, candidates []int, episodes int64) ([]*sample, error)
}

// entrant is a candidate, with its sample from each round that it played.
type entrant struct {
	number  int
	samples []*sample
}

func (e *entrant) latest() *sample { return e.samples[len(e.samples)-1] }

// bestFirst leaves NaN last, and equals in the order of their numbers.
func bestFirst(a, b *entrant) int {
	return cmp.Or(cmp.Compare(b.latest().Mean, a.latest().Mean), cmp.Compare(a.number, b.number))
}

// Rounds lists how many episodes are played in each round.
func (c rules) Rounds() (rounds []int64) {
	for n := min(firstRound, max(25, c.Episodes/(growth*growth))); c.Race && 2*n <= c.Episodes; n *= growth {
		rounds = append(rounds, n)
	}
	return append(rounds, c.Episodes)
}

// room is how many candidates may enter a round of so many episodes.
func (c rules) room(episodes int64) int {
	return int(max(finalists*c.Episodes, int64(c.Candidates)*c.Rounds()[0]) / episodes)
}

// MostEpisodes bounds what is played from the start of a round on, if so many candidates enter it.
func (c rules) MostEpisodes(round, candidates int) (most int64) {
	for _, episodes := range c.Rounds()[round:] {
		most += int64(min(candidates, c.room(episodes))) * episodes
	}
	return most
}

// Run plays the rounds, and leaves the verdict without its fresh episodes. It stops at the first error of Play.
func (c rules) Run() (*Verdict, error) {
	var remaining, cut []*entrant
	for number := range c.Candidates {
		remaining = append(remaining, &entrant{number: number})
	}
	rounds := c.Rounds()
	// Bonferroni's share for each ordered pair in each round, since the data choose which pairs are compared.
	level := (1 - Confidence) / float64(c.Candidates) / float64(c.Candidates-1) / float64(len(rounds))
	for round, episodes := range rounds {
		if len(remaining) == 1 && len(cut) == 0 && round < len(rounds)-1 {
			continue
		}
		var numbers []int
		for _, e := range remaining {
			numbers = append(numbers, e.number)
		}
		samples, err := c.Play(round, numbers, episodes)
		if err != nil {
			return nil, err
		}
		for i, e := range remaining {
			e.samples = append(e.samples, samples[i])
		}
		if remaining = slices.DeleteFunc(remaining, func(e *entrant) bool { return e.latest() == nil }); len(remaining) == 0 {
			return nil, errors.New("no candidate could be evaluated")
		}
		slices.SortFunc(remaining, bestFirst)
		leader := remaining[0]
		remaining = slices.DeleteFunc(remaining, func(e *entrant) bool { return e != leader && beats(leader.latest(), e.latest(), level) })
		if round < len(rounds)-1 {
			room := min(len(remaining), c.room(rounds[round+1]))
			remaining, cut = remaining[:room], append(cut, remaining[room:]...)
		}
	}
	winner := remaining[0]
	cut = slices.DeleteFunc(cut, func(e *entrant) bool { return beats(winner.samples[len(e.samples)-1], e.latest(), level) })
	verdict := &Verdict{Winner: winner.number, Indistinguishable: []int{}, Grounds: Grounds{Undecided: len(cut), Confidence: Confidence, Race: c.Race}}
	for _, e := range slices.SortedFunc(slices.Values(slices.Concat(remaining[1:], cut)), bestFirst) {
		verdict.Indistinguishable = append(verdict.Indistinguishable, e.number)
	}
	return verdict, nil
}
