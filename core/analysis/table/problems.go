package table

import (
	"fmt"
	"slices"
)

// Problem is something wrong at a line of a file (0 if no line is to blame).
type Problem struct {
	Line    int
	Message string
	Lost    bool // some of the file's data was left out
}

// Problems collects the problems of one file. Past the first few it only counts them.
type Problems struct {
	list []Problem
	more Problem
	n    int
}

const maxProblems = 20

// Note records a problem that loses no data.
func (p *Problems) Note(line int, format string, args ...any) { p.add(line, false, format, args) }

// Lose records that data was left out.
func (p *Problems) Lose(line int, format string, args ...any) { p.add(line, true, format, args) }

func (p *Problems) add(line int, lost bool, format string, args []any) {
	if len(p.list) < maxProblems {
		p.list = append(p.list, Problem{line, fmt.Sprintf(format, args...), lost})
		return
	}
	if p.n++; p.n == 1 {
		p.more.Line = line
	}
	p.more.Lost = p.more.Lost || lost
}

// Clone returns problems that can be added to without changing p.
func (p *Problems) Clone() Problems { return Problems{slices.Clone(p.list), p.more, p.n} }

// Explain adds a consequence to the first loss above a line.
func (p *Problems) Explain(line int, consequence string) {
	if i := slices.IndexFunc(p.list, func(p Problem) bool { return p.Lost && p.Line < line }); i >= 0 {
		p.list[i].Message += ", " + consequence
	}
}

// List returns the problems in the order found.
func (p *Problems) List() []Problem {
	if p.n == 0 {
		return p.list
	}
	p.more.Message = fmt.Sprintf("%d more problems in this file, from here on, are not listed", p.n)
	return append(slices.Clip(p.list), p.more)
}
