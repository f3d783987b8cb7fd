package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// figureFlags finish a figure without a view file.
type figureFlags struct {
	Width     float64  `placeholder:"INCHES" help:"The width of each figure (default 5.5)."`
	Height    float64  `placeholder:"INCHES" help:"The height of each panel. By default it follows from the width."`
	Columns   int      `placeholder:"N" help:"How many panels of curves stand side by side."`
	Font      string   `placeholder:"sans|serif" help:"The type: with the widths of Arial (the default) or of Times."`
	FontSize  float64  `placeholder:"POINTS" help:"The size of the type (default 8)."`
	Center    string   `placeholder:"mean|median|iqm" help:"What a group's line follows (default mean)."`
	Band      string   `placeholder:"KIND" help:"The band around it: interval (the default), deviation, quartiles, range or none."`
	Legend    string   `placeholder:"PLACE" help:"below, above, right, none, or in the first panel top-left, top-right, bottom-left or bottom-right."`
	NoLegendN bool     `help:"Leave each line's number of runs out of the legend."`
	XLabel    string   `placeholder:"TEXT" help:"The title of the curves' x axis. In any label, $\\lambda_1^2$ is set as mathematics."`
	YLabel    string   `placeholder:"TEXT" help:"The title of the curves' y axis."`
	Rename    []string `sep:"none" placeholder:"GROUP=NAME" help:"Show a group under another name. Repeatable."`
	Reference []string `sep:"none" placeholder:"[LABEL=]RETURN" help:"Draw a reference line across the curves. Repeatable."`
}

// apply puts each flag that was given in place of the view's own setting.
func (f figureFlags) apply(v *analysis.View) error {
	layout := &v.Export
	layout.Width, layout.Height, layout.FontSize = cmp.Or(f.Width, layout.Width), cmp.Or(f.Height, layout.Height), cmp.Or(f.FontSize, layout.FontSize)
	layout.Legend, layout.NoLegendN = cmp.Or(f.Legend, layout.Legend), f.NoLegendN || layout.NoLegendN
	layout.Serif = f.Font == "serif" || f.Font == "" && layout.Serif
	v.Center, v.Band = cmp.Or(f.Center, v.Center), cmp.Or(f.Band, v.Band)
	for _, metric := range v.DrawnMetrics() {
		id := "curves:" + metric
		titles, grid := v.Titles[id], v.Grids[id]
		if f.XLabel != "" {
			titles.X = &f.XLabel
			v.Titles = withEntry(v.Titles, id, titles)
		}
		if f.YLabel != "" {
			titles.Y = &f.YLabel
			v.Titles = withEntry(v.Titles, id, titles)
		}
		if grid.Columns = f.Columns; f.Columns != 0 {
			v.Grids = withEntry(v.Grids, id, grid)
		}
	}
	for _, given := range f.Reference {
		split := strings.LastIndexByte(given, '=')
		at, err := strconv.ParseFloat(strings.TrimSpace(given[split+1:]), 64)
		if err != nil {
			return fmt.Errorf("--reference %s: %q is not a number", given, given[split+1:])
		}
		v.References = append(v.References, view.Reference{Label: given[:max(split, 0)], At: at})
	}
	return view.OneOf("--font", f.Font, "sans", "serif")
}

func withEntry[T any](entries map[string]T, key string, value T) map[string]T {
	if entries == nil {
		entries = map[string]T{}
	}
	entries[key] = value
	return entries
}

// rename needs the logs, since either name may hold "=": the old one is the longest of a group's with which the flag begins.
func (f figureFlags) rename(ctx context.Context, logs *analysis.Logs, v *analysis.View) error {
	if f.Rename == nil {
		return nil
	}
	list, err := logs.List(ctx, *v)
	if err != nil {
		return err
	}
	var names []string
	for _, g := range list.Groups {
		names = append(names, g.Name)
	}
	longestFirst := slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(b) - len(a) })
	for _, given := range f.Rename {
		i := slices.IndexFunc(longestFirst, func(name string) bool { return strings.HasPrefix(given, name+"=") })
		if i < 0 {
			return view.Invalid("--rename %s names no group; among them are %q", given, names[:min(len(names), 8)])
		}
		for _, g := range list.Groups {
			if g.Name == longestFirst[i] {
				v.Names = withEntry(v.Names, g.Key, given[len(g.Name)+1:])
			}
		}
	}
	return nil
}
