package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// opened is some logs, for a test to look at.
type opened struct {
	t testing.TB
	*Logs
}

func (f files) open(t testing.TB) opened {
	t.Helper()
	return opened{t, must(Load(t.Context(), []Source{{FS: f.fs()}}, LoadOptions{}))(t)}
}

// viewOf reads a view, with few repetitions and no smoothing unless it says otherwise.
func viewOf(t testing.TB, fields string) View {
	t.Helper()
	return must(view.Parse([]byte(`{"reps": 200, "smoothing": 0` + strings.TrimSuffix(", "+fields, ", ") + "}")))(t)
}

func (o opened) list(fields string) *RunList {
	o.t.Helper()
	return must(o.List(o.t.Context(), viewOf(o.t, fields)))(o.t)
}

func (o opened) draw(fields string, sections ...string) *chart.Document {
	o.t.Helper()
	return must(o.Draw(o.t.Context(), viewOf(o.t, fields), DrawOptions{Sections: sections}))(o.t)
}

// panel returns the first figure of curves.
func (o opened) panel(fields string) chart.Figure {
	o.t.Helper()
	d := o.draw(fields, "curves")
	if len(d.Grids) == 0 {
		o.t.Fatalf("nothing is drawn: %q", d.Notes)
	}
	return d.Grids[0].Figures[0]
}

func tableOf(t testing.TB, d *chart.Document, id string) chart.Table {
	t.Helper()
	i := slices.IndexFunc(d.Tables, func(table chart.Table) bool { return table.ID == id })
	if i < 0 {
		t.Fatalf("there is no table %q", id)
	}
	return d.Tables[i]
}

func gridOf(t testing.TB, d *chart.Document, id string) chart.Grid {
	t.Helper()
	i := slices.IndexFunc(d.Grids, func(p chart.Grid) bool { return p.ID == id })
	if i < 0 {
		t.Fatalf("there is no grid %q", id)
	}
	return d.Grids[i]
}

// printed returns a table's rows as they would be read.
func printed(table chart.Table) []string {
	return collect.Map(table.Rows, func(row []chart.Cell) string {
		return strings.Join(collect.Map(row, func(c chart.Cell) string { return strings.TrimSpace(c.Text + " " + c.LowText + " " + c.HighText) }), "|")
	})
}

func lineNames(f chart.Figure) []string {
	return collect.Map(f.Lines, func(l chart.Line) string { return l.Name })
}

func checkTexts(t testing.TB, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func says(texts []string, fragment string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, fragment) })
}

// ablation is two algorithms at two learning rates on two tasks, with noisy learning curves and a loss.
func ablation(seeds, points int) files {
	drop, random := files{}, rand.New(rand.NewPCG(1, 2))
	for a, algorithm := range []string{"ppo", "sac"} {
		for l, lr := range []float64{0.001, 0.01} {
			for k, task := range []string{"Ant-v4", "Hopper-v4"} {
				for seed := range seeds {
					folder := fmt.Sprintf("logs/%s/lr%g/%s/seed%d/", algorithm, lr, task, seed+1)
					drop[folder+"config.json"] = fmt.Sprintf(`{"algorithm": %q, "lr": %g, "env_id": %q, "seed": %d, "batch": 64, "log_dir": "/home/ada/runs", "hostname": "gpu7"}`, algorithm, lr, task, seed+1)
					rows := []string{"step,episode,time,return,train/loss"}
					top := float64(100*(1+k)*(3+2*a+l)) * (1 + 0.1*random.NormFloat64())
					for i := 1; i <= points; i++ {
						share := float64(i) / float64(points)
						rows = append(rows, fmt.Sprintf("%d,%d,%d,%.3f,%.5g", 100*i, 2*i, 1_700_000_000+3*i, top*(1-math.Exp(-4*share))+10*random.NormFloat64(), math.Exp(-6*share+0.2*random.NormFloat64())))
					}
					drop[folder+"progress.csv"] = strings.Join(rows, "\n") + "\n"
				}
			}
		}
	}
	return drop
}
