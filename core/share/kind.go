package share

import "github.com/rollscope/rollscope/core/engine/ir"

// A Kind says what a payload is.
type Kind string

// The kinds of link.
const (
	View       Kind = "view"       // the settings of an analysis, without data
	Analysis   Kind = "analysis"   // a view with its data
	Lesson     Kind = "lesson"     // a lesson's settings, or a student's run
	Evaluation Kind = "evaluation" // the results of one policy
	Verdict    Kind = "verdict"    // the results of many
	Replay     Kind = "replay"     // a policy, settings and an episode's number
)

type format struct {
	code     byte // stored, so never to be used again for another kind
	version  byte // to be raised when an older release would misread the payload
	numerics byte // the arithmetic under which its seeds stand for episodes or runs, or 0 if it has none
	limit    int  // on the bytes of the payload
}

var formats = map[Kind]format{
	View:       {code: 1, version: 1, limit: 4e6},
	Analysis:   {code: 2, version: 1, limit: 200e6},
	Lesson:     {code: 3, version: 2, limit: 100e3, numerics: ir.TrainingVersion},
	Evaluation: {code: 4, version: 2, limit: 50e6, numerics: ir.NumericsVersion},
	Verdict:    {code: 5, version: 2, limit: 50e6, numerics: ir.NumericsVersion},
	Replay:     {code: 6, version: 2, limit: 50e6, numerics: ir.NumericsVersion},
}

func formatOf(code byte) (Kind, format, bool) {
	for kind, f := range formats {
		if f.code == code {
			return kind, f, true
		}
	}
	return "", format{}, false
}
