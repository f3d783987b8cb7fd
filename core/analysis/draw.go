package analysis

import (
	"context"
	"errors"

	"github.com/rollscope/rollscope/core/chart"
)

// DrawOptions says which part of a view is wanted, and how finely.
type DrawOptions struct {
	// Sections holds any of "curves", "compare" and "lab". By default all are drawn.
	Sections []string `json:"sections,omitempty"`
	// Pixels is the width of a panel, to which curves are thinned. The default is 600.
	Pixels int `json:"pixels,omitempty"`
	// Panels, if it is not empty, holds the IDs of the curves' figures that are in sight. The others come without lines.
	Panels []string `json:"panels,omitempty"`
	// Hashes asks for the hashes of the inputs.
	Hashes   bool     `json:"hashes,omitempty"`
	Progress Progress `json:"-"`
}

// PackOptions says how much of the logs a pack holds.
type PackOptions struct {
	// Points, if it is not 0, reduces each curve of each run to at most so many, and at least 2.
	Points int `json:"points,omitempty"`
	// AllMetrics keeps the columns and settings that the view does not use, too. It is for packs that are not reduced.
	AllMetrics bool `json:"all_metrics,omitempty"`
}

// Pack is a copy of the runs that a view shows, with no local path.
type Pack struct {
	// View shows the same on Data as the original did on the logs.
	View View `json:"view"`
	// Data holds the view too. It is a file that [Load] reads under any name, and is laid out to deflate well.
	Data []byte `json:"-"`
	Runs int    `json:"runs"`
	// Longest is the number of points of the longest curve before any reduction.
	Longest int `json:"longest"`
	// Reduced says in a sentence what was lost, or is "".
	Reduced string `json:"reduced,omitempty"`
}

var errUnbuilt = errors.New("views are not built yet")

// List returns the runs, groups and metrics.
func (l *Logs) List(context.Context, View) (*RunList, error) { return nil, errUnbuilt }

// Select applies the view's filter, selection and exclusions.
func (l *Logs) Select(context.Context, View) (*Selection, error) { return nil, errUnbuilt }

// Draw returns the view's figures and tables.
func (l *Logs) Draw(context.Context, View, DrawOptions) (*chart.Document, error) {
	return nil, errUnbuilt
}

// Pack copies what the view needs.
func (l *Logs) Pack(context.Context, View, PackOptions) (*Pack, error) { return nil, errUnbuilt }
