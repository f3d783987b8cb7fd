package view

import (
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/stats"
)

// DrawnMetrics returns those that are drawn, in order.
func (v View) DrawnMetrics() (all []string) {
	for _, metric := range slices.Concat(v.Pinned, v.Metrics) {
		collect.AddOnce(&all, metric)
	}
	if all == nil {
		return []string{Return}
	}
	return all
}

// Smoother returns how curves are smoothed.
func (v View) Smoother() stats.Smoothing {
	if v.SmoothWindow > 0 {
		return stats.Smoothing{Window: v.SmoothWindow}
	}
	if v.Smoothing == nil {
		return stats.Smoothing{Weight: DefaultSmoothing, FewestPoints: FewestSmoothed}
	}
	return stats.Smoothing{Weight: *v.Smoothing}
}

// SmoothingText names the smoothing in a sentence, or is "" if there is none.
func (v View) SmoothingText() string {
	switch s := v.Smoother(); {
	case s.Window > 0:
		return "a centred mean over a window of " + phrase.Readable(s.Window) + " in x"
	case s.Weight > 0:
		return "an exponential moving average of weight " + phrase.Plain(s.Weight)
	}
	return ""
}
