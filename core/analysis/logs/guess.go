package logs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Guess is something that was settled by a loose match, and not by what is known of the program that wrote the log.
type Guess struct {
	What   string // one of the constants below
	Chosen string
	Others []string // the other candidates, best first
	Tied   bool     // the first of them is as likely
}

// What can be guessed.
const (
	GuessedReturn = "return"
	GuessedX      = "x"
	GuessedUnit   = "unit"
	GuessedTask   = "task"
	GuessedRuns   = "runs"
)

// maxOthers is how many other candidates a guess names.
const maxOthers = 4

// String says in one line what was guessed, and how to correct it.
func (g Guess) String() string {
	var others []string
	for _, other := range g.Others[:min(len(g.Others), maxOthers)] {
		others = append(others, strconv.Quote(other))
	}
	or := ""
	if others != nil {
		or = ", and not " + strings.Join(others, ", ")
	}
	switch {
	case g.What == GuessedReturn && g.Tied:
		return fmt.Sprintf("both %q and %s could be the return; choose the y column (--y)", g.Chosen, others[0])
	case g.What == GuessedReturn:
		return fmt.Sprintf("the return is guessed to be %q%s; to correct it, choose the y column (--y)", g.Chosen, or)
	case g.What == GuessedX:
		return fmt.Sprintf("x is guessed to be %q%s; to correct it, choose the x column (--x)", g.Chosen, or)
	case g.What == GuessedRuns:
		return fmt.Sprintf("rows that go through the same values of %q again are guessed to be another run; to correct it, add a seed column", g.Chosen)
	case g.What == GuessedUnit:
		return fmt.Sprintf("the log does not say what %q counts, so it is called steps; to use another, choose the x column (--x)", g.Chosen)
	}
	return fmt.Sprintf("the task is guessed from %s%s; to correct it, choose what makes a task (--task-by)", g.Chosen, or)
}

// Guesses returns what was guessed about one of the sheet's curves.
func (s *Sheet) Guesses(c Curve) (guesses []Guess) {
	if s.format == nil || s.format.name == "" || s.format == labSession || s.format == monitor || s.format == evaluations { // packs name no format
		return nil
	}
	if g, uncertain := s.guessAt(c.Y); uncertain {
		guesses = append(guesses, g)
	}
	if g, uncertain := s.guessAtX(c); uncertain && !s.Final {
		guesses = append(guesses, g)
	} else if c.Assumed {
		guesses = append(guesses, Guess{What: GuessedUnit, Chosen: c.X.Heading})
	}
	return guesses
}

// guessAtX returns what is uncertain in a curve's x: that it is not named like a counter, or that another counts as it does.
func (s *Sheet) guessAtX(c Curve) (g Guess, uncertain bool) {
	g = Guess{What: GuessedX, Chosen: c.X.Heading}
	if known, _ := s.knownCounter(c.Y); known != nil {
		return g, false
	}
	uncertain = counterRank(c.X.Name) < 0
	for _, other := range s.counterOptions(c.Y) {
		if other == c.X || slices.Equal(other.Values(), c.X.Values()) || !counts(other, c.Y) {
			continue
		}
		g.Others = append(g.Others, other.Heading)
		uncertain = uncertain || c.Assumed || unitOf(other.Name) == c.Unit && !isBareStep(other.Name)
	}
	return g, uncertain
}
