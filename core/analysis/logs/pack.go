package logs

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/analysis/table"
)

// A pack is the magic, a byte of version, a packHead as JSON, a zero byte, and the cells of each column of each sheet.
// Its keys are short because a link holds it.
const (
	packMagic   = "\x89RLS"
	packVersion = 1
)

// PackNote is what a pack says of itself.
type PackNote struct {
	View    json.RawMessage `json:"view"`
	Reduced string          `json:"reduced,omitempty"`
}

// Packed is what was settled about a run when it was packed, and could not be found again from the pack alone.
type Packed struct {
	Group string            `json:"g,omitempty"` // where no key is chosen
	Keys  map[string]string `json:"k,omitempty"` // its value of each key that was chosen
	Eval  bool              `json:"e,omitempty"` // its evaluation curve was the one in use
	// Score is that of the whole run, at Budget, if the run is reduced. It holds while the scoring is that of Scoring.
	Score   *float64 `json:"s,omitempty"`
	Budget  float64  `json:"b,omitempty"`
	Scoring string   `json:"m,omitempty"`
}

type packHead struct {
	PackNote
	Runs   []packedRun   `json:"runs"`
	Labs   []packedLab   `json:"labs,omitempty"`
	Sheets []packedSheet `json:"sheets"`
}

type packedRun struct {
	Name      string `json:"n"`
	Algorithm string `json:"a,omitempty"`
	Task      string `json:"t,omitempty"`
	Seed      *int64 `json:"d,omitempty"`
	Packed
	Settings map[string]any `json:"c,omitempty"`
	Sheets   int            `json:"h"` // how many of the next sheets are its own
}

type packedSheet struct {
	Format  string        `json:"f"`
	Rows    int           `json:"r"`
	Columns []string      `json:"c"`
	Axes    [][2]string   `json:"x,omitempty"` // the format's
	Unit    string        `json:"u,omitempty"`
	Final   bool          `json:"z,omitempty"`
	Curves  []packedCurve `json:"v,omitempty"`
	Ranges  [][3]int      `json:"g,omitempty"` // a column, its minimum and its maximum
}

type packedCurve struct {
	X             int    `json:"x,omitempty"`
	Y             int    `json:"y"`
	Unit          string `json:"u,omitempty"` // Steps if it is left out
	Role          Role   `json:"r"`
	Kind          Kind   `json:"k,omitempty"`
	LowerIsBetter bool   `json:"l,omitempty"`
	Assumed       bool   `json:"a,omitempty"`
}

type packedLab struct {
	Folder     string                    `json:"folder"`
	Name       string                    `json:"name"`
	Generation slmlab.Generation         `json:"generation"`
	Searched   bool                      `json:"searched,omitempty"`
	Ours       bool                      `json:"ours,omitempty"`
	Documents  map[string]map[string]any `json:"documents,omitempty"`
	Logs       []packedLog               `json:"logs"`
}

// packedLog takes the next sheet for each of its bodies.
type packedLog struct {
	Trial   int         `json:"t,omitempty"`
	Session int         `json:"s,omitempty"`
	Kind    string      `json:"k"`
	Suffix  string      `json:"x,omitempty"`
	Bodies  [][2]string `json:"b"` // key and environment
}

// labColumns are those that SLM Lab's metrics need, beside the curve.
var labColumns = set("opt_step strength")

// Pack writes runs and experiments as one file. It keeps the columns of their curves, and those that keep accepts.
func Pack(note PackNote, runs []*Run, labs []*Lab, keep func(*Sheet, *table.Column) bool) ([]byte, error) {
	p := &packer{packHead: packHead{PackNote: note}}
	for _, run := range runs {
		settings, _ := portable(run.Settings).(map[string]any)
		p.Runs = append(p.Runs, packedRun{run.Name, run.Algorithm, run.Task, run.Seed, *run.Packed, settings, len(run.Sheets)})
		for _, s := range run.Sheets {
			p.addSheet(s, func(c *table.Column) bool { return keep(s, c) })
		}
	}
	for _, l := range labs {
		lab := packedLab{l.Folder, l.Name, l.Generation, l.Searched, l.Ours, map[string]map[string]any{}, nil}
		for name, document := range l.documents {
			if strings.HasPrefix(name, l.Name+"_") {
				lab.Documents[name], _ = portable(document).(map[string]any)
			}
		}
		for _, log := range l.Logs {
			packed := packedLog{log.Trial, log.Session, log.Kind, log.Suffix, nil}
			for _, body := range log.Bodies {
				packed.Bodies = append(packed.Bodies, [2]string{body.Key, body.Env})
				p.addSheet(body.Sheet, func(c *table.Column) bool { return labColumns[c.Key] })
			}
			lab.Logs = append(lab.Logs, packed)
		}
		p.Labs = append(p.Labs, lab)
	}
	head, err := json.Marshal(p.packHead)
	return slices.Concat([]byte(packMagic), []byte{packVersion}, head, []byte{0}, p.cells), err
}

type packer struct {
	packHead
	cells []byte
}

func (p *packer) addSheet(s *Sheet, keep func(*table.Column) bool) {
	packed := packedSheet{Format: s.Format, Rows: s.Rows, Unit: s.Unit, Final: s.Final}
	var columns []*table.Column
	place := func(c *table.Column) int {
		if !slices.Contains(columns, c) {
			columns, packed.Columns, p.cells = append(columns, c), append(packed.Columns, c.Name), c.AppendCells(p.cells)
		}
		return slices.Index(columns, c)
	}
	for _, c := range s.Columns {
		if c.Len() > 0 && keep(c) {
			place(c)
		}
	}
	for _, c := range s.Curves {
		packed.Curves = append(packed.Curves, packedCurve{place(c.X), place(c.Y), strings.TrimPrefix(c.Unit, Steps), c.Role, c.Kind, c.LowerIsBetter, c.Assumed})
	}
	for _, y := range columns {
		if ends := s.Ranges[y]; ends[0] != nil && ends[1] != nil {
			packed.Ranges = append(packed.Ranges, [3]int{place(y), place(ends[0]), place(ends[1])})
		}
	}
	for i := 0; s.format != nil && i < len(s.format.x); i++ {
		if a := s.format.x[i]; slices.Contains(columns, s.Find(a.name)) {
			packed.Axes = append(packed.Axes, [2]string{a.name, a.unit})
		}
	}
	p.Sheets = append(p.Sheets, packed)
}
