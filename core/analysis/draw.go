package analysis

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
)

// DrawOptions says which part of a view is wanted, and how finely.
type DrawOptions struct {
	// Sections holds any of "curves", "compare" and "lab". By default all are drawn.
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
func (l *Logs) Draw(ctx context.Context, view View, options DrawOptions) (*chart.Document, error) {
	if options.Pixels < 0 || options.Pixels > maxPixels {
		return nil, optionError("a panel is %d pixels wide, but the limit is %d", options.Pixels, maxPixels)
	}
	for _, section := range options.Sections {
		if err := oneOf("a section", section, "curves", "compare", "lab"); err != nil {
			return nil, err
		}
	}
	if options.Progress != nil {
		view.Progress = options.Progress
	}
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	d := &document{chart.Document{Plates: []chart.Plate{}, Tables: []chart.Table{}, Warnings: []string{}, Notes: []string{}}}
	d.Method = s.method(d, options.Hashes)
	wants := func(section string) bool {
		return len(options.Sections) == 0 || slices.Contains(options.Sections, section)
	}
	if wants("curves") {
		err = s.drawCurves(ctx, d, cmp.Or(options.Pixels, defaultPixels), options.Panels)
	}
	if wants("compare") && err == nil {
		err = s.drawComparison(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	if wants("lab") {
		drawLab(d, s.labReport(), view.Lab)
	}
	d.edit(s.view)
	return &d.Document, nil
}

// document is a chart.Document in the making.
type document struct{ chart.Document }

// flags matches what a message says about the command line.
var flags = regexp.MustCompile(` \(--[^)]*\)| with --[a-z-]+`)

func sentence(message string) string {
	message = flags.ReplaceAllString(message, "")
	return strings.ToUpper(message[:1]) + strings.TrimSuffix(message[1:], ".") + "."
}

// readable writes a number for a sentence, with commas between its thousands.
func readable[T ~int | ~float64](v T) string {
	text := plain(float64(v))
	for end := strings.IndexByte(text+".", '.') - 3; end > 0 && text[end-1] != '-'; end -= 3 {
		text = text[:end] + "," + text[end:]
	}
	return text
}

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

func (d *document) warn(message string) { addOnce(&d.Warnings, sentence(message)) }
func (d *document) note(message string) { addOnce(&d.Notes, sentence(message)) }

// edit applies the view's titles and grids.
func (d *document) edit(view View) {
	replace := func(text, with *string) {
		if with != nil {
			*text = *with
		}
	}
	for i := range d.Plates {
		p, grid := &d.Plates[i], view.Grids[d.Plates[i].ID]
		p.Columns = cmp.Or(grid.Columns, p.Columns)
		isHidden := func(f chart.Figure) bool { return slices.Contains(grid.Hidden, f.ID) }
		if hidden := those(p.Figures, isHidden); len(hidden) > 0 {
			p.About += " Panels left out: " + some(collect(hidden, func(f chart.Figure) string { return cmp.Or(f.Title, f.YLabel, f.XLabel) })) + "."
		}
		p.Figures = slices.DeleteFunc(p.Figures, isHidden)
		putFirst(p.Figures, grid.Order, func(f chart.Figure) string { return f.ID })
		replace(&p.Title, view.Titles[p.ID].Title)
		for j := range p.Figures {
			f := &p.Figures[j]
			replace(&f.Title, view.Titles[f.ID].Title)
			replace(&f.XLabel, cmp.Or(view.Titles[f.ID].X, view.Titles[p.ID].X))
			replace(&f.YLabel, cmp.Or(view.Titles[f.ID].Y, view.Titles[p.ID].Y))
		}
	}
	for i := range d.Tables {
		replace(&d.Tables[i].Title, view.Titles[d.Tables[i].ID].Title)
	}
}

// putFirst moves the items whose keys are listed to the front, in that order.
func putFirst[T any](items []T, first []string, key func(T) string) {
	rank := map[string]int{}
	for i, k := range slices.Backward(first) {
		rank[k] = i - len(first)
	}
	slices.SortStableFunc(items, func(a, b T) int { return rank[key(a)] - rank[key(b)] })
}

func (s *scene) method(d *document, hashes bool) chart.Method {
	method := chart.Method{Runs: len(s.Used), Total: len(s.runs), Filter: s.view.Filter, Reduced: s.logs.reduced()}
	for _, name := range slices.Sorted(maps.Keys(s.view.Excluded)) {
		if _, ok := s.names.whole[name]; !ok {
			d.note("the view excludes " + name + ", which is not among the runs")
		}
	}
	for i, m := range s.runs {
		_, matched := slices.BinarySearch(s.Matched, i)
		_, used := slices.BinarySearch(s.Used, i)
		switch reason, excluded := s.view.Excluded[m.Name]; {
		case excluded:
			method.Excluded = append(method.Excluded, chart.Exclusion{Run: s.label(i), Reason: reason})
		case !matched:
			method.Filtered++
		case !used:
			method.Unticked = append(method.Unticked, s.label(i))
		}
	}
	all := sha256.New()
	for _, i := range s.Used {
		m := s.runs[i]
		if m.parts != nil {
			method.Joined = append(method.Joined, collect(m.parts, func(part *member) string { return s.shortName(part.Name) }))
		}
		if hashes && m.used != nil {
			method.Inputs = append(method.Inputs, chart.Input{Run: s.shortName(m.Name), SHA256: s.hashes()[i]})
			all.Write([]byte(s.hashes()[i]))
		}
	}
	if hashes {
		method.Digest = hex.EncodeToString(all.Sum(nil))
	}
	return method
}

// hashRuns returns the hash of each run's return curve.
func (a *arrangement) hashRuns() []string {
	var data []byte
	return collect(a.runs, func(m *member) string {
		if data = data[:0]; m.used == nil {
			return ""
		}
		for _, values := range [][]float64{m.used.points.X, m.used.points.Y} {
			for _, v := range values {
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
			}
		}
		sum := sha256.Sum256(data)
		return hex.EncodeToString(sum[:])
	})
}
