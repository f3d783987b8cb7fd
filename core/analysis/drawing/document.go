// Package drawing makes the figures, tables and captions of some runs and their scores.
package drawing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart"
)

// Document is a chart.Document in the making, with the runs that it shows.
type Document struct {
	chart.Document
	*runset.Selection
}

// New returns a document that accounts for the runs, and has no figure or table yet.
func New(s *runset.Selection, hashes bool) *Document {
	d := &Document{chart.Document{Grids: []chart.Grid{}, Tables: []chart.Table{}, Warnings: []string{}, Notes: []string{}}, s}
	d.Method = d.method(hashes)
	return d
}

// AddRemarks adds warnings and notes as sentences.
func (d *Document) AddRemarks(r report.Remarks) {
	for _, w := range r.Warnings {
		d.warn(w.Message)
	}
	for _, note := range r.Notes {
		d.note(note)
	}
}

func (d *Document) warn(message string) { collect.AddOnce(&d.Warnings, phrase.Sentence(message)) }

func (d *Document) note(message string) { collect.AddOnce(&d.Notes, phrase.Sentence(message)) }

// ApplyEdits applies the view's titles and grids.
func (d *Document) ApplyEdits() {
	v := d.View
	replace := func(text, with *string) {
		if with != nil {
			*text = *with
		}
	}
	for i := range d.Grids {
		p, layout := &d.Grids[i], v.Grids[d.Grids[i].ID]
		p.Columns = cmp.Or(layout.Columns, p.Columns)
		isHidden := func(f chart.Figure) bool { return slices.Contains(layout.Hidden, f.ID) }
		if hidden := collect.Filter(p.Figures, isHidden); len(hidden) > 0 {
			p.About += " Panels left out: " + phrase.Some(collect.Map(hidden, func(f chart.Figure) string { return cmp.Or(f.Title, f.YLabel, f.XLabel) })) + "."
		}
		p.Figures = slices.DeleteFunc(p.Figures, isHidden)
		collect.PutFirst(p.Figures, layout.Order, func(f chart.Figure) string { return f.ID })
		replace(&p.Title, v.Titles[p.ID].Title)
		for j := range p.Figures {
			f := &p.Figures[j]
			replace(&f.Title, v.Titles[f.ID].Title)
			replace(&f.XLabel, cmp.Or(v.Titles[f.ID].X, v.Titles[p.ID].X))
			replace(&f.YLabel, cmp.Or(v.Titles[f.ID].Y, v.Titles[p.ID].Y))
		}
	}
	for i := range d.Tables {
		replace(&d.Tables[i].Title, v.Titles[d.Tables[i].ID].Title)
	}
}

func (d *Document) method(hashes bool) chart.Method {
	method := chart.Method{Runs: len(d.Used), Total: len(d.Runs), Filter: d.View.Filter, Brushes: d.Brushed, Reduced: d.Reduced()}
	for _, name := range slices.Sorted(maps.Keys(d.View.Excluded)) {
		if _, ok := d.Index.Whole[name]; !ok {
			d.note("the view excludes " + name + ", which is not among the runs")
		}
	}
	for i, run := range d.Runs {
		_, matched := slices.BinarySearch(d.Matched, i)
		_, used := slices.BinarySearch(d.Used, i)
		switch reason, excluded := d.View.Excluded[run.Name]; {
		case excluded:
			method.Excluded = append(method.Excluded, chart.Exclusion{Run: d.Label(i), Reason: reason})
		case !matched:
			method.Filtered++
		case !used:
			method.Unticked = append(method.Unticked, d.Label(i))
		}
	}
	all := sha256.New()
	for _, i := range d.Used {
		run := d.Runs[i]
		if run.Parts != nil {
			method.Joined = append(method.Joined, collect.Map(run.Parts, func(part *runset.Run) string { return d.ShortName(part.Name) }))
		}
		if hashes && run.Returns != nil {
			method.Inputs = append(method.Inputs, chart.Input{Run: d.ShortName(run.Name), SHA256: d.Hashes()[i]})
			all.Write([]byte(d.Hashes()[i]))
		}
	}
	if hashes {
		method.Digest = hex.EncodeToString(all.Sum(nil))
	}
	return method
}
