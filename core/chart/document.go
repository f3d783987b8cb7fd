package chart

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart/mathtext"
)

// Document is what a view shows: figures, tables, and how they were made.
type Document struct {
	Grids  []Grid  `json:"plates"`
	Tables []Table `json:"tables"`
	Method Method  `json:"method"`
	// Warnings limit what may be concluded. Notes help in reading.
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
}

// Grid is some panels with one legend: one figure of a paper.
type Grid struct {
	// ID is "curves:" and a metric, "aggregates", "profile", "improvement", "efficiency", or "sweep:" or "lab:" and a name.
	ID    string `json:"id"`
	Title string `json:"title"`
	// About says in whole sentences what is drawn, and by what method.
	About   string   `json:"about"`
	Columns int      `json:"columns,omitempty"` // of the grid; 0 leaves it to the drawing
	Figures []Figure `json:"figures"`
}

// Method holds the facts that go with every figure and table of a document.
type Method struct {
	Runs   int    `json:"runs"` // that are in use
	Total  int    `json:"total"`
	Filter string `json:"filter,omitempty"`
	// Brushes describes those on a sweep's settings, which are part of the filter.
	Brushes string `json:"brushes,omitempty"`
	// Every run that is not in use is excluded, or else fails the filter, or else is unticked.
	Excluded []Exclusion `json:"excluded,omitempty"`
	Filtered int         `json:"filtered,omitempty"`
	Unticked []string    `json:"unticked,omitempty"`
	// Joined lists the folders of each run in use that was put together from several.
	Joined [][]string `json:"joined,omitempty"`
	// Reduced, if set, says in a sentence that the logs are a reduced copy.
	Reduced string `json:"reduced,omitempty"`
	// Reps and Seed are those of the bootstrap. Reps is 0 if there was none.
	Reps int    `json:"reps,omitempty"`
	Seed uint64 `json:"seed"`
	// Inputs has an entry for each run in use, and Digest is the SHA-256 of their hashes. Both are filled only on request.
	Inputs []Input `json:"inputs,omitempty"`
	Digest string  `json:"digest,omitempty"`
}

// Exclusion is a run that the user left out.
type Exclusion struct {
	Run    string `json:"run"`
	Reason string `json:"reason,omitempty"`
}

// Input identifies a run's data by the SHA-256 of its return curve: all x, then all y, as little-endian float64.
type Input struct {
	Run    string `json:"run"`
	SHA256 string `json:"sha256"`
}

// SpellMath writes the mathematics in every label as plain text, for where it cannot be set.
func (d *Document) SpellMath() {
	spell := func(labels ...*string) {
		for _, label := range labels {
			*label = mathtext.Unicode(*label)
		}
	}
	spelt := func(labels []string) []string {
		labels = slices.Clone(labels)
		for i := range labels {
			spell(&labels[i])
		}
		return labels
	}
	for i, grid := range d.Grids {
		spell(&d.Grids[i].Title, &d.Grids[i].About)
		for j := range grid.Figures {
			f := &grid.Figures[j]
			spell(&f.Title, &f.XLabel, &f.YLabel)
			f.X.Categories, f.Y.Categories = spelt(f.X.Categories), spelt(f.Y.Categories)
			for k := range f.Lines {
				spell(&f.Lines[k].Name)
				f.Lines[k].Labels = spelt(f.Lines[k].Labels)
			}
			for k := range f.Rules {
				spell(&f.Rules[k].Label)
			}
		}
	}
	for i, table := range d.Tables {
		spell(&d.Tables[i].Title, &d.Tables[i].About)
		for _, row := range table.Rows {
			for j := range row {
				spell(&row[j].Text)
			}
		}
	}
}

// series returns every array of points in the document, in a fixed order.
func (d *Document) series() (all []*[]float64) {
	for _, grid := range d.Grids {
		for _, f := range grid.Figures {
			for i := range f.Lines {
				l := &f.Lines[i]
				all = append(all, &l.X, &l.Y, &l.Raw, &l.Low, &l.High)
				for j := range l.Members {
					all = append(all, &l.Members[j].X, &l.Members[j].Y)
				}
			}
		}
	}
	return all
}

// MarshalBinary writes the document for another program of the same release. It is not a format for storing.
func (d *Document) MarshalBinary() ([]byte, error) {
	data, err := json.Marshal(d)
	data = append(data, 0)
	for _, values := range d.series() {
		data = binary.LittleEndian.AppendUint32(data, uint32(len(*values)))
		for _, v := range *values {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
		}
	}
	return data, err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (d *Document) UnmarshalBinary(data []byte) error {
	text, data, _ := bytes.Cut(data, []byte{0})
	if err := json.Unmarshal(text, d); err != nil {
		return err
	}
	for _, values := range d.series() {
		if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4)/8 {
			return errors.New("the document is cut short")
		}
		n := binary.LittleEndian.Uint32(data)
		for data = data[4:]; n > 0; n, data = n-1, data[8:] {
			*values = append(*values, math.Float64frombits(binary.LittleEndian.Uint64(data)))
		}
	}
	return nil
}
