package sweep

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// mostSteps is how many numbers an axis may set out as evenly spaced steps.
const mostSteps = 8

// Setting is one that varies between trials.
type Setting struct {
	Name, Label string
	values      []string // each once, rising; "" stands for the trials that lack it
	numeric     bool     // every trial that has it has a number
	axis        chart.Axis
}

func newSetting(name string, trials []*Trial) Setting {
	s := Setting{Name: name, values: collect.Map(trials, func(t *Trial) string { return t.Settings[name] })}
	slices.SortFunc(s.values, compareValues)
	s.values = slices.CompactFunc(s.values, func(a, b string) bool { return compareValues(a, b) == 0 })
	present := collect.Filter(s.values, func(value string) bool { return !isNone(value) })
	numbers := collect.Filter(collect.Map(present, numberOf), stats.Finite)
	s.numeric = len(numbers) == len(present)
	switch few := len(s.values) <= mostSteps; {
	case !s.numeric, len(numbers) < 2, few && (len(present) < len(s.values) || numbers[0] == 0 && suitsLog(numbers[1:])):
		// Neither 0 nor "none" has a place on a log axis.
		s.axis.Categories = collect.Map(s.values, valueText)
	default:
		s.axis.Log = suitsLog(numbers)
	}
	return s
}

// suitsLog reports whether rising numbers lie more evenly on a log axis than on a plain one.
func suitsLog(numbers []float64) bool {
	low, high := numbers[0], numbers[len(numbers)-1]
	if low <= 0 || high < 4*low {
		return false
	}
	if len(numbers) == 2 {
		return high >= 10*low
	}
	offCentre := func(values []float64) float64 {
		return math.Abs((stats.Average(values)-values[0])/(values[len(values)-1]-values[0]) - 0.5)
	}
	return offCentre(collect.Map(numbers, math.Log)) < offCentre(numbers)
}

// level returns the index of a trial's value among the setting's.
func (s Setting) level(t *Trial) int {
	i, _ := slices.BinarySearchFunc(s.values, t.Settings[s.Name], compareValues)
	return i
}

// position returns where a trial lies on the setting's axis, or NaN if it has no place there.
func (s Setting) position(t *Trial) float64 {
	if s.axis.Categories != nil {
		return float64(s.level(t))
	}
	return numberOf(t.Settings[s.Name])
}

// compareValues puts text first, in natural order, and then numbers by their size.
func compareValues(a, b string) int {
	if x, y := numberOf(a), numberOf(b); !math.IsNaN(x) || !math.IsNaN(y) {
		return cmp.Compare(x, y)
	}
	if isNone(a) && isNone(b) {
		return 0
	}
	return logs.Compare(a, b)
}

func isNone(value string) bool { return value == "" || value == "null" }

// numberOf returns a value as a finite number, or NaN.
func numberOf(value string) float64 {
	if v, err := strconv.ParseFloat(value, 64); err == nil && stats.Finite(v) {
		return v
	}
	return math.NaN()
}

// valueText writes a value for reading.
func valueText(value string) string {
	if isNone(value) {
		return "(none)"
	}
	return phrase.Setting(value)
}

// Labels returns the ends of some settings' names that tell them apart.
func Labels(names []string) []string {
	return collect.Map(names, func(name string) string { return phrase.Shorten(name, names) })
}

// Text writes a setting of a report for reading.
func Text(value any) string { return valueText(logs.Text(value)) }

// Value returns the text of a setting as what it stands for in JSON.
func Value(text string) any {
	if number := numberOf(text); !math.IsNaN(number) {
		return number
	}
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}
