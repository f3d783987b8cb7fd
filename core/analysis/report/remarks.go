package report

import (
	"fmt"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
)

// Remarks holds warnings, which are about the data, and notes, which are advice on reading the results.
type Remarks struct {
	Warnings []Warning `json:"warnings"`
	Notes    []string  `json:"notes"`

	said map[Warning]bool
}

// Warn adds a warning, unless it is there.
func (r *Remarks) Warn(file string, line int, format string, args ...any) {
	w := Warning{file, line, fmt.Sprintf(format, args...)}
	if r.said[w] {
		return
	}
	if r.said == nil {
		r.said = map[Warning]bool{}
	}
	r.said[w] = true
	r.Warnings = append(r.Warnings, w)
}

// Note adds a note, unless it is there.
func (r *Remarks) Note(format string, args ...any) {
	collect.AddOnce(&r.Notes, fmt.Sprintf(format, args...))
}

// Concat returns the remarks of several stages, in lists that are never nil.
func Concat(stages ...Remarks) Remarks {
	all := Remarks{Warnings: []Warning{}, Notes: []string{}}
	for _, stage := range stages {
		all.Warnings = append(all.Warnings, stage.Warnings...)
		all.Notes = append(all.Notes, stage.Notes...)
	}
	return all
}

// Guess is something that was settled about some runs by a loose match.
type Guess struct {
	What    string   `json:"what"` // "return", "x", "unit", "task" or "runs"
	Chosen  string   `json:"chosen"`
	Others  []string `json:"others"` // the other candidates, best first
	Format  string   `json:"format"`
	Runs    []string `json:"runs"`
	Message string   `json:"message"`
	Minor   bool     `json:"minor,omitempty"` // it is among the notes, and not the warnings
}

// Warning says what is wrong and where. Line counts from 1, and is 0 where no line is to blame.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}
