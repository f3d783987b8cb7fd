package logs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/analysis/table"
)

// maxPackedCurves is more than a sheet has: one for each role. Each costs a pass over its columns, and no room in the pack.
const maxPackedCurves = 16

var errPackDamaged = errors.New("it is a Rollscope pack, but is cut short or damaged")

func (f *file) readPack(in content) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	f.format, data = "rollscope", data[len(packMagic):]
	if len(data) > 0 && data[0] > packVersion {
		return fmt.Errorf("the pack has version %d, and this Rollscope reads up to %d: open it with a newer release", data[0], packVersion)
	}
	text, cells, _ := bytes.Cut(data[min(1, len(data)):], []byte{0})
	var head packHead
	if json.Unmarshal(text, &head) != nil {
		return errPackDamaged
	}
	// Empty rows take no room in a pack, but do in memory.
	u := &unpacker{file: f.name, sheets: head.Sheets, cells: cells, rowsLeft: 1<<20 + 16*len(cells)}
	drop := &Drop{Packs: []PackNote{head.PackNote}}
	for _, r := range head.Runs {
		run := &Run{Identity: Identity{r.Algorithm, r.Task, r.Seed, r.Group}, Name: r.Name, Settings: r.Settings, Packed: &r.Packed}
		for i := 0; i < max(1, r.Sheets) && !u.failed; i++ {
			run.Sheets = append(run.Sheets, u.sheet())
		}
		run.Configuration = sieve{}.configuration(run.Settings)
		drop.Runs = append(drop.Runs, run)
	}
	for _, l := range head.Labs {
		drop.Labs = append(drop.Labs, u.lab(l))
	}
	if u.failed || len(u.cells) > 0 {
		return errPackDamaged
	}
	f.pack = drop
	return nil
}

// unpacker reads sheets in turn. After a failure, what it returns must not be used.
type unpacker struct {
	file     string
	sheets   []packedSheet
	cells    []byte
	rowsLeft int
	failed   bool
}

func (u *unpacker) require(holds bool) bool {
	u.failed = u.failed || !holds
	return !u.failed
}

func (u *unpacker) sheet() *Sheet {
	s := &Sheet{Table: &table.Table{}, File: u.file, format: &format{}}
	if !u.require(len(u.sheets) > 0) {
		return s
	}
	p := u.sheets[0]
	if !u.require(p.Rows >= 0 && p.Rows <= u.rowsLeft && len(p.Columns) > 0 && len(p.Columns) <= table.MaxColumns+4 && len(p.Curves) <= maxPackedCurves) {
		return s
	}
	u.sheets, u.rowsLeft = u.sheets[1:], u.rowsLeft-p.Rows
	s.Format, s.Rows, s.Unit, s.Final = p.Format, p.Rows, p.Unit, p.Final
	for _, name := range p.Columns {
		var err error
		if u.cells, err = s.Add(name).ReadCells(u.cells, s.Rows); !u.require(err == nil) {
			return s
		}
	}
	column := func(i int) *table.Column {
		if !u.require(i >= 0 && i < len(s.Columns)) {
			return nil
		}
		return s.Columns[i]
	}
	for _, c := range p.Curves {
		s.Curves = append(s.Curves, Curve{column(c.X), column(c.Y), cmp.Or(c.Unit, Steps), c.Role, c.Kind, c.LowerIsBetter, c.Assumed})
	}
	s.Ranges = map[*table.Column][2]*table.Column{}
	for _, r := range p.Ranges {
		s.Ranges[column(r[0])] = [2]*table.Column{column(r[1]), column(r[2])}
	}
	for _, a := range p.Axes {
		s.format.x = append(s.format.x, axis{a[0], a[1]})
	}
	return s
}

func (u *unpacker) lab(p packedLab) *Lab {
	l := &Lab{Folder: p.Folder, Name: p.Name, Generation: p.Generation, Searched: p.Searched, Ours: p.Ours, documents: p.Documents}
	u.require(len(p.Logs) > 0 && slices.Contains([]slmlab.Generation{slmlab.V2, slmlab.V31, slmlab.V32, slmlab.V4, slmlab.V5}, p.Generation))
	for _, packed := range p.Logs {
		log := &LabLog{Trial: packed.Trial, Session: packed.Session, Kind: packed.Kind, File: u.file, Suffix: packed.Suffix}
		u.require(len(packed.Bodies) > 0 && slices.Contains([]string{KindTrain, KindEval, KindCheckpoint}, log.Kind))
		for _, body := range packed.Bodies {
			if s := u.sheet(); u.require(len(s.Curves) > 0 && s.Rows > 0) {
				log.Bodies = append(log.Bodies, LabBody{s, body[0], body[1]})
			}
		}
		l.Logs = append(l.Logs, log)
	}
	return l
}
