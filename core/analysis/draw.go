package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/drawing"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

// DrawOptions says which part of a view is wanted, and how finely.
type DrawOptions struct {
	// Sections holds any of "curves", "compare", "sweep" and "lab". By default all are drawn.
	Sections []string `json:"sections,omitempty"`
	// Pixels is the width of a panel, to which curves are thinned. The default is 600.
	Pixels int `json:"pixels,omitempty"`
	// Panels, if it is not empty, holds the IDs of the curves' figures that are in sight. The others' lines come without points.
	Panels []string `json:"panels,omitempty"`
	// Hashes asks for the hashes of the inputs.
	Hashes bool `json:"hashes,omitempty"`
	// Progress replaces that of the view's options.
	Progress Progress `json:"-"`
}

const (
	defaultPixels = 600
	maxPixels     = 8000
)

// Draw returns the view's figures and tables. Statistics are kept from one call to the next, so a view
// that differs only in how it is drawn is quick.
func (l *Logs) Draw(ctx context.Context, v View, options DrawOptions) (*chart.Document, error) {
	if options.Pixels < 0 || options.Pixels > maxPixels {
		return nil, view.Invalid("a panel is %d pixels wide, but the limit is %d", options.Pixels, maxPixels)
	}
	for _, section := range options.Sections {
		if err := view.OneOf("a section", section, "curves", "compare", "sweep", "lab"); err != nil {
			return nil, err
		}
	}
	if options.Progress != nil {
		v.Progress = options.Progress
	}
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	d := drawing.New(s, options.Hashes)
	wants := func(section view.Section) bool {
		return len(options.Sections) == 0 || slices.Contains(options.Sections, string(section))
	}
	if wants(view.CurvesSection) {
		if err := d.AddCurves(ctx, cmp.Or(options.Pixels, defaultPixels), options.Panels); err != nil {
			return nil, err
		}
	}
	if wants(view.CompareSection) {
		compared, err := l.compare(ctx, s)
		if err != nil {
			return nil, err
		}
		d.AddComparison(compared)
	}
	if wants(view.SweepSection) {
		d.AddSweep(l.sweepOf(s))
	}
	if wants(view.LabSection) {
		d.AddRemarks(l.labsOf(s).Draw(&d.Document, v.Lab))
	}
	d.ApplyEdits()
	return &d.Document, nil
}
