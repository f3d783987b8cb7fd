package logs

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/analysis/table"
)

// An experiment's name may itself hold _t and _s with digits, so each pattern lets it take all that it can.
var (
	labLogName    = regexp.MustCompile(`(?i)^(.*)_t(\d{1,9})_s(\d{1,9})(_a\d+_e\d+_b\d+)?(_ckpt-?[a-z0-9-]*)?_(train)?session_df(?:_(train|eval))?$`)
	labDocument   = regexp.MustCompile(`_(spec|trial_data|trial_data_dict|session_metrics_scalar_(train|eval))$`)
	labResultName = regexp.MustCompile(`_t\d+_(.*session_(fitness_df|metrics_(train|eval))|trial_(fitness_df|df|metrics|metrics_scalar))$|_experiment_df$`)
)

func isLabDocument(e entry) bool { return labDocument.MatchString(e.stem()) }

func screenLabFile(e entry) error {
	if labResultName.MatchString(e.stem()) {
		return ignored("it is a stored result, and results are recomputed from the logs")
	}
	return nil
}

var labSession = register(&format{
	name: "slm-lab",
	recognise: func(t *table.Table) bool {
		return t.Has("frame", "total_reward", "opt_step") || t.Has("epi", "t", "reward") && bodyRows(t) != nil
	},
	prepare: func(_ *file, s *Sheet) ([]*Sheet, error) {
		if s.Has("opt_step") {
			s.setLabCurve("frame", "total_reward")
			return []*Sheet{s}, nil
		}
		return splitBodies(s)
	},
})

func (s *Sheet) setLabCurve(x, y string) {
	s.Curves = []Curve{{X: s.Find(x), Y: s.Find(y), Unit: Steps, Role: Train}}
}

// bodyRows returns the three rows above a v2 or v3 header: each column's agent, environment and body.
func bodyRows(t *table.Table) [][]string {
	rows := slices.DeleteFunc(slices.Clone(t.Above), func(row []string) bool {
		return len(row) < len(t.Columns) || len(row) < 2 || parseSeed(row[1]) == nil
	})
	if len(rows) != 3 {
		return nil
	}
	return rows
}

// splitBodies returns a sheet for each body, without the empty rows that pad the shorter ones.
func splitBodies(s *Sheet) ([]*Sheet, error) {
	var sheets []*Sheet
	above := bodyRows(s.Table)
	for i, c := range s.Columns {
		if c.Name == "" {
			continue
		}
		key := above[0][i] + "," + above[1][i] + "," + above[2][i]
		at := slices.IndexFunc(sheets, func(body *Sheet) bool { return body.part.name == key })
		if at < 0 {
			at, sheets = len(sheets), append(sheets, s.with(s.View()))
			sheets[at].part.name = key
		}
		sheets[at].Adopt(c)
	}
	for _, body := range sheets {
		if !body.Has("t", "reward") {
			return nil, errors.New("body " + body.part.name + " lacks the column t or reward")
		}
		body.Rows = 0
		for _, c := range body.Columns {
			if c.Len() > 0 {
				body.Rows = max(body.Rows, c.Row(c.Len()-1)+1)
			}
		}
		if !body.Has("total_t") {
			body.AddValues("total_t", runningTotal(body.Find("t").Dense(body.Rows)))
		}
		body.setLabCurve("total_t", "reward")
		body.Curves[0].Kind = Episode
	}
	if sheets = slices.DeleteFunc(sheets, func(body *Sheet) bool { return body.Rows == 0 }); len(sheets) == 0 {
		return nil, errNoData
	}
	return sheets, nil
}

// generation tells the lab's versions apart by a log's columns or, where those have been reordered, by the spec.
func generation(s *Sheet, spec map[string]any) slmlab.Generation {
	before := func(a, b string) bool {
		return s.Has(a) && slices.Index(s.Columns, s.Find(a)) < slices.Index(s.Columns, s.Find(b))
	}
	_, agentIsList := spec["agent"].([]any)
	switch {
	case s.Has("opt_step") && s.Columns[0] != s.Find("total_reward") && (agentIsList || spec["agent"] == nil && before("frame", "total_reward")):
		return slmlab.V4
	case s.Has("opt_step"):
		return slmlab.V5
	case s.Has("fps"):
		return slmlab.V32
	case before("total_t", "reward"):
		return slmlab.V31
	}
	return slmlab.V2
}

// sortByStep orders the rows of a checkpoint evaluation, which are appended as they finish.
func (s *Sheet) sortByStep() {
	steps, order := s.Curves[0].X.Dense(s.Rows), make([]int, s.Rows)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(steps[a], steps[b]) })
	s.Table = s.Select(order)
	s.setLabCurve(s.Curves[0].X.Name, s.Curves[0].Y.Name)
}
