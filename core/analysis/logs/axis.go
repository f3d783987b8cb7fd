package logs

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// counters are the folded names of x columns, best first. A name may follow a prefix and a slash.
var counters = func() (all []axis) {
	for _, group := range []axis{
		{`totaltimesteps timestepstotal totalenvsteps totalenvinteracts numenvstepssampledlifetime envsteps envstep environmentsteps
			globalstep globalsteps totalsteps totalstep numtimesteps timestepssofar cumulativesteps cumsteps cumulativel actorsteps tenv totalt interactions`, Steps},
		{"totalframes totalframe numframes frame frames", frames},
		{"timesteps timestep step steps numsteps nsteps stepcount trainingsteps trainingstep trainstep trainsteps xs", Steps},
		{"episode episodes epi ep totalepisodes numepisodes episodenumber episodenum", Episodes},
		{"iteration iterations iter itr epoch epochs update updates trainingiteration generation", Iterations},
		{"x t", ""},
	} {
		for name := range strings.FieldsSeq(group.name) {
			all = append(all, axis{name, cmp.Or(group.unit, name)})
		}
	}
	return all
}()

// bareSteps are the counters of steps that do not say of what.
var bareSteps = set("step steps globalstep globalsteps totalstep totalsteps numsteps nsteps stepcount trainingsteps trainingstep trainstep trainsteps xs")

func isBareStep(name string) bool {
	rank := counterRank(name)
	return rank == len(counters) || rank >= 0 && bareSteps[counters[rank].name]
}

// counterRank returns where a name stands among the counters, or -1.
func counterRank(name string) int { return factsOf(name).counterRank }

func rankAsCounter(name string) int {
	if name == "_step" {
		return len(counters)
	}
	whole, last := fold(name), fold(name[strings.LastIndexByte(name, '/')+1:])
	return slices.IndexFunc(counters, func(a axis) bool { return a.name == whole || a.name == last })
}

var clocks = set("time walltime wallt runtime timestamp elapsed timeelapsed elapsedtime seconds relativetimeprocess relativetimewall timetotals hour hours minutes")

func isClock(name string) bool { return clocks[fold(name[strings.LastIndexByte(name, '/')+1:])] }

// unitOf returns the unit of a column that is used as x.
func unitOf(name string) string {
	switch rank := counterRank(name); {
	case rank == len(counters):
		return calls
	case rank >= 0:
		return counters[rank].unit
	case isClock(name) && !strings.Contains(fold(name), "hour") && !strings.Contains(fold(name), "minute"):
		return Seconds
	}
	return name
}

// shared reports whether x has a number in at least half of the rows where y has one.
func shared(x, y *table.Column) bool {
	if x == nil || x.Complete() && y.Len() > 0 && x.Len() > y.Row(y.Len()-1) {
		return x != nil
	}
	n := 0
	for range table.Pairs(x, y) {
		n++
	}
	return n > 0 && 2*n >= y.Len()
}

// enoughRows show whether a column counts.
const enoughRows = 20_000

// counts reports whether x mostly rises along y, as a counter does and the length of an episode does not.
func counts(x, y *table.Column) bool {
	rises, falls, n, last := 0, 0, 0, 0.0
	for _, pair := range table.Pairs(x, cmp.Or(y, x)) {
		if n > 0 && pair[0] > last {
			rises++
		} else if n > 0 && pair[0] < last {
			falls++
		}
		if n, last = n+1, pair[0]; n == enoughRows {
			break
		}
	}
	return n == 1 || n > 1 && 8*rises >= n && 8*falls <= rises
}

// namesX reports whether x is a counter that the table's library is known to write, and not just a tracker's step.
func (s *Sheet) namesX(x *table.Column) bool {
	return s.format.returns != nil && slices.ContainsFunc(s.format.x, func(a axis) bool { return s.Find(a.name) == x })
}

// canCount reports whether x has numbers along y, which may be nil.
func canCount(x, y *table.Column) bool { return x.Len() > 0 && x != y && (y == nil || shared(x, y)) }

// knownCounter returns the column that the program, its library or its format makes x for y, or nil.
func (s *Sheet) knownCounter(y *table.Column) (*table.Column, string) {
	var axes []axis
	if y != nil && s.stepMetrics[y.Name] != "" {
		axes = append(axes, axis{s.stepMetrics[y.Name], unitOf(s.stepMetrics[y.Name])})
	}
	if s.library != nil {
		axes = append(axes, s.library.x...)
	}
	axes = append(axes, s.format.x...)
	for i, a := range axes {
		// A step count that stands still, as in offline training, gives way to the next column.
		x := s.Find(a.name, strings.ReplaceAll(a.name, "/", "_"))
		if canCount(x, y) && (i == len(axes)-1 || x.Len() == 1 || x.Values()[0] != x.Values()[x.Len()-1]) {
			return x, a.unit
		}
	}
	return nil, ""
}

// counterOptions returns the columns that are named like counters and run along y, best first.
func (s *Sheet) counterOptions(y *table.Column) (options []*table.Column) {
	for _, x := range s.Columns {
		// Beside a tracker's own step, a metric with fractions measures something, as time_step does the seconds of a step.
		if counterRank(x.Name) >= 0 && canCount(x, y) && (!s.format.tracker || !slices.ContainsFunc(x.Values(), hasFraction)) {
			options = append(options, x)
		}
	}
	slices.SortStableFunc(options, func(a, b *table.Column) int {
		return cmp.Or(cmp.Compare(counterRank(a.Name), counterRank(b.Name)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	return options
}

func hasFraction(v float64) bool { return v != math.Trunc(v) }

// findCounter returns the column to use as x for y, which may be nil, or nil if there is none.
func (s *Sheet) findCounter(y *table.Column) (*table.Column, string) {
	if x, unit := s.knownCounter(y); x != nil {
		return x, unit
	}
	options := s.counterOptions(y)
	// Failing a column that counts, rows may be out of order or hold several runs.
	for _, fits := range []func(x *table.Column) bool{
		func(x *table.Column) bool { return counts(x, y) },
		func(x *table.Column) bool { return x.Key != "steps" && slices.Min(x.Values()) < slices.Max(x.Values()) },
		func(x *table.Column) bool { return len(options) == 1 && !repeats(x) },
	} {
		if i := slices.IndexFunc(options, fits); i >= 0 {
			return options[i], s.UnitOf(options[i])
		}
	}
	if len(s.Columns) < 2 {
		return nil, ""
	}
	// A first column that rises throughout is x, whatever it is called, unless it is a row index.
	if x := s.Columns[0]; !s.Headerless && x.Name != "" && x.Len() > 2 && canCount(x, y) && !isKey(x) && slices.IsSorted(x.Values()) && counts(x, y) {
		if _, isReturn := asReturn(x.Name); !isReturn {
			return x, unitOf(x.Name)
		}
	}
	return nil, ""
}

// repeats reports whether the column holds its first number more than once in a row, or never changes.
func repeats(x *table.Column) bool {
	v := x.Values()
	return len(v) > 1 && v[0] == v[1]
}

// findX returns the counter for y, or else the row number.
func (s *Sheet) findX(y *table.Column) (*table.Column, string) {
	if x, unit := s.findCounter(y); x != nil {
		return x, unit
	}
	numbers := make([]float64, s.Rows)
	for i := range numbers {
		numbers[i] = float64(i)
	}
	return new(table.Table).AddValues("(row)", numbers), rowNumbers
}
