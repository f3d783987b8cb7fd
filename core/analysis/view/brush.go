package view

import (
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	// ScoreAxis is the key of View.Brushes for what the trials are ranked by.
	ScoreAxis = "(score)"
	// ByScore is the Options.RankBy that ranks even an SLM Lab search by its runs' scores.
	ByScore = "score"
)

// Brush keeps the trials whose value of a setting is one of Values or, if there are none, lies from Min to Max.
type Brush struct {
	Min    *float64 `json:"min,omitempty"`
	Max    *float64 `json:"max,omitempty"`
	Values []string `json:"values,omitempty"` // as the axis names them
}

// Holds reports whether a value, as a text and as a number or NaN, is within the brush.
func (b Brush) Holds(text string, number float64) bool {
	if len(b.Values) > 0 {
		return slices.Contains(b.Values, text)
	}
	return (b.Min == nil || number >= *b.Min) && (b.Max == nil || number <= *b.Max)
}

func (b Brush) validate(name string) error {
	if b.Min != nil && b.Max != nil && *b.Min > *b.Max {
		return Invalid("the lower end of the brush on %s is above its upper", name)
	}
	for _, end := range []*float64{b.Min, b.Max} {
		if end != nil && !stats.Finite(*end) {
			return Invalid("the ends of the brush on %s must be finite", name)
		}
	}
	return nil
}

// DescribeBrushes puts brushes in words, such as "lr from 0.001 up to 0.01".
func DescribeBrushes(brushes map[string]Brush) string {
	return strings.Join(collect.Map(slices.Sorted(maps.Keys(brushes)), func(name string) string {
		b, text := brushes[name], strings.Trim(name, "()")
		if len(b.Values) > 0 {
			return text + " " + strings.Join(b.Values, " or ")
		}
		if b.Min != nil {
			text += " from " + phrase.Plain(*b.Min)
		}
		if b.Max != nil {
			text += " up to " + phrase.Plain(*b.Max)
		}
		return text
	}), ", ")
}
