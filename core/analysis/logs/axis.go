package logs

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// counters are the folded names of x columns, best first. A name may follow a prefix and a slash.
var counters = func() (all []axis) {
	for _, group := range []axis{
		{`totaltimesteps timestepstotal totalenvsteps totalenvinteracts numenvstepssampledlifetime envsteps envstep environmentsteps
			globalstep globalsteps totalsteps totalstep numtimesteps timestepssofar cumulativesteps cumulativel totalt interactions`, Steps},
		{"totalframes totalframe numframes frame frames", frames},
		{"timesteps timestep step steps numsteps nsteps trainingsteps trainingstep trainstep trainsteps xs", Steps},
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

// counterRank returns where a name stands among the counters, or -1.
func counterRank(name string) int {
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

// counts reports whether x mostly rises along y, as a counter does and the length of an episode does not.
func counts(x, y *table.Column) bool {
	rises, falls, n, last := 0, 0, 0, 0.0
	for _, pair := range table.Pairs(x, cmp.Or(y, x)) {
		if n > 0 && pair[0] > last {
			rises++
		} else if n > 0 && pair[0] < last {
			falls++
		}
		n, last = n+1, pair[0]
	}
	return n == 1 || n > 1 && 8*rises >= n && 8*falls <= rises
}

// findCounter returns the column to use as x for y, which may be nil, or nil if there is none.
func (s *Sheet) findCounter(y *table.Column) (*table.Column, string) {
	usable := func(x *table.Column) bool { return x.Len() > 0 && x != y && (y == nil || shared(x, y)) }
	type option struct {
		column *table.Column
		unit   string
		rank   int
	}
	var options []option
	for i, a := range s.format.x {
		// A step count that stands still, as in offline training, gives way to the next column.
		if x := s.Find(a.name); usable(x) && (i == len(s.format.x)-1 || x.Len() == 1 || x.Values()[0] != x.Values()[x.Len()-1]) {
			return x, a.unit
		}
	}
	for _, x := range s.Columns {
		if rank := counterRank(x.Name); rank >= 0 && usable(x) {
			options = append(options, option{x, unitOf(x.Name), rank})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(len(a.column.Name), len(b.column.Name)))
	})
	// Failing a column that counts, rows may be out of order or hold several runs.
	for _, fits := range []func(x *table.Column) bool{
		func(x *table.Column) bool { return counts(x, y) },
		func(x *table.Column) bool { return x.Key != "steps" && slices.Min(x.Values()) < slices.Max(x.Values()) },
		func(x *table.Column) bool { return len(options) == 1 && !repeats(x) },
	} {
		if i := slices.IndexFunc(options, func(o option) bool { return fits(o.column) }); i >= 0 {
			return options[i].column, options[i].unit
		}
	}
	if len(s.Columns) < 2 {
		return nil, ""
	}
	// A first column that rises throughout is x, whatever it is called, unless it is a row index.
	if x := s.Columns[0]; !s.Headerless && x.Name != "" && x.Len() > 2 && usable(x) && !isKey(x) && slices.IsSorted(x.Values()) && counts(x, y) {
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

// Counts reports whether the sheet counts Episodes, Iterations or Seconds along a curve.
func (s *Sheet) Counts(c Curve, unit string) bool {
	return c.Unit == unit || s.counter(c.Y, unit) != nil || unit == Episodes && c.Kind == Episode && s.Unit == ""
}

// Along returns the curve against that count, if there is one.
func (s *Sheet) Along(c Curve, unit string) (Curve, bool) {
	if c.Unit == unit || !s.Counts(c, unit) {
		return c, c.Unit == unit
	}
	x := s.counter(c.Y, unit)
	switch {
	case x == nil:
		counts := slices.Repeat([]float64{math.NaN()}, s.Rows)
		for i := range c.Y.Len() {
			counts[c.Y.Row(i)] = float64(i + 1)
		}
		x = new(table.Table).AddValues("(episode)", counts)
	case unit == Seconds && x.Values()[0] > 1e9: // it is a date
		elapsed, start := slices.Clone(x.Dense(s.Rows)), slices.Min(x.Values())
		for i := range elapsed {
			elapsed[i] -= start
		}
		x = new(table.Table).AddValues(x.Name, elapsed)
	}
	c.X, c.Unit = x, unit
	return c, true
}

// counter returns the column that counts in a unit along y, or nil.
func (s *Sheet) counter(y *table.Column, unit string) *table.Column {
	for _, x := range s.Columns {
		if x != y && x.Len() > 0 && s.UnitOf(x) == unit && x.Values()[0] <= x.Values()[x.Len()-1] && shared(x, y) {
			return x
		}
	}
	return nil
}

// IsMetric reports whether a column is worth drawing: it has numbers, and is no counter, date or key.
func IsMetric(name string) bool {
	return name != "" && !strings.HasPrefix(name, "(") && counterRank(name) < 0 && !slices.Contains([]string{"seed", "timestamp", "walltime"}, fold(name))
}

// units remembers unitOf, since the columns of many runs have the same names.
var units sync.Map

// UnitOf returns what a column would count as x.
func (s *Sheet) UnitOf(x *table.Column) string {
	if s.Format == monitor.name && x.Key == "t" {
		return Seconds
	}
	unit, known := units.Load(x.Name)
	if !known {
		unit = unitOf(x.Name)
		units.Store(x.Name, unit)
	}
	return unit.(string)
}
