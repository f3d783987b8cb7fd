// Package analysis turns training logs into curves, SLM Lab metrics and statistics.
package analysis

import (
	"context"
	"errors"

	"github.com/rollscope/rollscope/core/chart"
)

// Logs is what was read from a drop.
type Logs struct{}

type (
	member struct{}
	lab    struct{}
)

// CurveOptions says how learning curves are drawn.
type CurveOptions struct {
	Smoothing float64 `json:"smoothing,omitempty"`
	Band      string  `json:"band,omitempty"`
}

// Load reads the sources.
func Load(context.Context, []Source, LoadOptions) (*Logs, error) { return nil, errors.ErrUnsupported }

// Analyze computes a report.
func (*Logs) Analyze(context.Context, Options) (*Report, error) { return nil, errors.ErrUnsupported }

// Curves returns a panel for each task.
func (*Report) Curves(CurveOptions) ([]chart.Figure, error) { return nil, errors.ErrUnsupported }

func parseKeys([]string) (any, error)    { return nil, nil }
func parseBaselines(string) (any, error) { return nil, nil }
