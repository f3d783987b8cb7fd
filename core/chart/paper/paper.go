// Package paper turns a document into the files that go into a paper: figures, tables, captions and the data behind them.
// The command line and the page both call it, so their files are the same.
package paper

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/chart/render"
)

// prefix tells the readers of logs that a file is a result.
const prefix = "rollscope_"

// The files that a document has one of.
const (
	plottedName  = prefix + "plotted.csv"
	inputsName   = prefix + "inputs.csv"
	captionsName = prefix + "captions.txt"
)

// A Paper is a document with a name and a caption for each of its figures and tables.
type Paper struct {
	Figures  []Item   `json:"figures"`
	Tables   []Item   `json:"tables"`
	Warnings []string `json:"warnings"`
	Files    []File   `json:"-"`
}

// An Item is a figure or a table. Its files are named by its stem and an extension.
type Item struct {
	ID      string  `json:"id"`
	Title   string  `json:"title"`
	Stem    string  `json:"stem"`
	Caption string  `json:"caption"`
	Panels  []Panel `json:"panels,omitempty"`
}

// A Panel is what can be edited of one panel of a figure.
type Panel struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	X     string `json:"x"`
	Y     string `json:"y"`
}

// A File is made on demand. Several may be made at once. The warnings say what could not be written as it was given.
type File struct {
	Name string
	Make func() (data []byte, warnings []string, err error)
}

// New lists the files of a document. A figure with no panels has none.
func New(document *chart.Document, layout chart.Layout) *Paper {
	p := &Paper{Figures: []Item{}, Tables: []Item{}, Warnings: append([]string{}, document.Warnings...)}
	text := func(name string, write func() string) {
		p.Files = append(p.Files, File{name, func() ([]byte, []string, error) { return []byte(write()), nil, nil }})
	}
	latex := func(name string, write func(*tex)) {
		p.Files = append(p.Files, File{name, func() ([]byte, []string, error) {
			var t tex
			write(&t)
			return t.Bytes(), t.warnings(), nil
		}})
	}
	taken := map[string]bool{}
	for _, grid := range document.Grids {
		item := Item{ID: grid.ID, Title: grid.Title, Stem: stem("figure", grid.ID, taken), Caption: caption(document.Method, grid.ID, grid.Title, grid.About)}
		if len(grid.Figures) == 0 {
			continue
		}
		for _, f := range grid.Figures {
			item.Panels = append(item.Panels, Panel{f.ID, f.Title, f.XLabel, f.YLabel})
		}
		p.Figures = append(p.Figures, item)
		for _, format := range []render.Format{render.SVG, render.PDF, render.PNG} {
			p.Files = append(p.Files, File{item.Stem + "." + string(format), func() ([]byte, []string, error) { return render.File(grid, layout, format) }})
		}
		latex(item.Stem+".tex", func(t *tex) { t.figure(item) })
	}
	for _, table := range document.Tables {
		if len(table.Rows) == 0 {
			continue
		}
		set := typeset(table)
		item := Item{ID: table.ID, Title: table.Title, Stem: stem("table", table.ID, taken), Caption: caption(document.Method, table.ID, table.Title, table.About, set.key)}
		p.Tables = append(p.Tables, item)
		latex(item.Stem+".tex", func(t *tex) { t.table(item, set) })
		text(item.Stem+".md", func() string { return markdownTable(item, set) })
		text(item.Stem+".csv", func() string { return csvTable(table) })
	}
	text(captionsName, p.captions)
	text(plottedName, func() string { return plotted(document.Grids, p.Figures) })
	text(inputsName, func() string { return inputs(document.Method) })
	return p
}

var notInStem = regexp.MustCompile(`[^a-z0-9]+`)

// stem makes a name that every file system, \includegraphics, \label and make take as it is.
func stem(kind, id string, taken map[string]bool) string {
	name := notInStem.ReplaceAllString(strings.ToLower(kind+" "+id), "_")
	name = prefix + strings.TrimRight(name[:min(len(name), 80)], "_")
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[free] = true
	return free
}

func (p *Paper) captions() string {
	var all []string
	for _, items := range [][]Item{p.Figures, p.Tables} {
		for _, item := range items {
			all = append(all, item.Stem+"\n"+item.Caption+"\n")
		}
	}
	return strings.Join(all, "\n")
}
