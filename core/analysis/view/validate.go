package view

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	maxMetrics     = 100
	maxReferences  = 100
	maxPattern     = 1000
	maxKeys        = 20
	maxGridColumns = 12
)

var hexColor = regexp.MustCompile(`^#[0-9A-Fa-f]{6}$`)

// Validate reports what is wrong with the view, so that a caller can refuse it before reading any log.
func (v View) Validate() error {
	_, dashErr := ParseKeys(v.DashBy)
	_, panelErr := ParseKeys(v.PanelBy)
	_, filterErr := ParseFilter(v.Filter)
	problems := []error{
		OneOf("section", v.Section, CurvesSection, CompareSection, SweepSection, LabSection, ImportSection),
		OneOf("decimal", v.Decimal, "point", "comma"),
		OneOf("center", v.Center, "mean", "median", "iqm"),
		OneOf("band", v.Band, "interval", "deviation", "quartiles", "range", "none"),
		OneOf("the kind of lab log", v.Lab.Kind, logs.KindTrain, logs.KindEval, logs.KindCheckpoint),
		v.Options.Validate(), dashErr, panelErr, filterErr, v.XScale.validate("x"),
		v.validateCurves(),
	}
	for _, metric := range slices.Sorted(maps.Keys(v.YScales)) {
		problems = append(problems, v.YScales[metric].validate(metric))
	}
	for _, name := range slices.Sorted(maps.Keys(v.Brushes)) {
		problems = append(problems, v.Brushes[name].validate(name))
	}
	for _, group := range slices.Sorted(maps.Keys(v.Styles)) {
		if s := v.Styles[group]; !hexColor.MatchString(s.Color) || s.Dash < 0 || s.Dash > 2 {
			problems = append(problems, Invalid("the style of %q needs a colour such as #0072B2, and a dash of 0, 1 or 2", group))
		}
	}
	for _, grid := range slices.Sorted(maps.Keys(v.Grids)) {
		if n := v.Grids[grid].Columns; n < 0 || n > maxGridColumns {
			problems = append(problems, Invalid("a grid has %d columns, but must have from 1 to %d", n, maxGridColumns))
		}
	}
	if err := v.Export.Validate(); err != nil {
		problems = append(problems, Invalid("%v", err))
	}
	parts := slices.Concat(v.Joined...)
	slices.Sort(parts)
	if len(slices.Compact(slices.Clone(parts))) < len(parts) {
		problems = append(problems, Invalid("a run is joined twice"))
	}
	return cmp.Or(problems...)
}

func (v View) validateCurves() error {
	switch w := v.smoothing(); {
	case !(w >= 0 && w < 1):
		return Invalid("smoothing is %g, but must be at least 0 and below 1", w)
	case v.SmoothWindow < 0 || !stats.Finite(v.SmoothWindow):
		return Invalid("the smoothing window is %g, but must be a positive number", v.SmoothWindow)
	case len(v.Zoom) > 0 && (len(v.Zoom) != 2 || !(v.Zoom[0] < v.Zoom[1]) || !stats.Finite(v.Zoom[1]-v.Zoom[0])):
		return Invalid("the zoom must be a lower and a higher x")
	case len(v.Metrics)+len(v.Pinned) > maxMetrics:
		return Invalid("more metrics are shown than the limit of %d", maxMetrics)
	case len(v.GroupBy)+len(v.TaskBy)+len(v.DashBy)+len(v.PanelBy) > maxKeys:
		return Invalid("the runs are grouped by more keys than the limit of %d", maxKeys)
	case len(v.References) > maxReferences:
		return Invalid("there are more reference lines than the limit of %d", maxReferences)
	case slices.ContainsFunc(v.References, func(r Reference) bool { return !stats.Finite(r.At) }):
		return Invalid("a reference line must be at a finite number")
	}
	return nil
}

func (v View) smoothing() float64 {
	if v.Smoothing == nil {
		return DefaultSmoothing
	}
	return *v.Smoothing
}

func (s Scale) validate(name string) error {
	for _, limit := range []*float64{s.Min, s.Max} {
		if limit != nil && (!stats.Finite(*limit) || s.Log && *limit <= 0) {
			return Invalid("the limits of %s must be finite, and on a log scale above 0", name)
		}
	}
	if s.Min != nil && s.Max != nil && *s.Min >= *s.Max {
		return Invalid("the lower limit of %s must be below the upper", name)
	}
	return nil
}

// ParseFilter compiles a view's filter.
func ParseFilter(text string) (*regexp.Regexp, error) {
	if len(text) > maxPattern {
		return nil, Invalid("the filter is longer than the limit of %d characters", maxPattern)
	}
	pattern, err := regexp.Compile("(?i)" + text)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, Invalid("the filter is not a regular expression: %s", fault.Code)
	}
	return pattern, err
}
