package protocol

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/protocol/frame"
)

func TestAViewIsListedDrawnAndPacked(t *testing.T) {
	sources := map[string]fstest.MapFS{"drop": {
		"ppo/seed1.csv": {Data: []byte("step,reward\n1,10\n2,20\n")},
		"ppo/seed2.csv": {Data: []byte("step,reward\n1,30\n2,40\n3,50\n")},
		"sac/seed1.csv": {Data: []byte("step,reward\n1,1\n2,2\n")},
	}}
	p := connect(t, Host{Source: func(id string) (fs.FS, error) { return sources[id], nil }})
	ask := `{"source": "drop", "view": {"filter": "ppo", "smoothing": 0, "members": true, "reps": 100}`

	var selection runset.Indices
	if p.ask("select", ask+"}", nil, &selection); !slices.Equal(selection.Used, []int{0, 1}) {
		t.Errorf("selection = %+v", selection)
	}
	var drawn drawing
	data := p.ask("draw", ask+`, "sections": ["curves"]}`, nil, &drawn)
	l := drawn.Grids[0].Figures[0].Lines[0]
	for name, c := range map[string][2][]float64{
		"mean":          {numbers[float64](t, data, l.Y), {20, 30, 50}},
		"counts":        {numbers[float64](t, data, l.Counts), {2, 2, 1}},
		"second member": {numbers[float64](t, data, l.Members[1].Points), {1, 30, 2, 40, 3, 50}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
	var document chart.Document
	if err := document.UnmarshalBinary(p.ask("document", ask+"}", nil, &struct{}{})); err != nil || document.Grids[0].Figures[0].Lines[0].Y[2] != 50 {
		t.Errorf("document = %+v, %v", document, err)
	}

	sources["link"] = fstest.MapFS{"shared.rollscope": {Data: p.ask("pack", ask+`, "points": 2}`, nil, &struct{}{})}}
	var list analysis.RunList
	if p.ask("runs", `{"source": "link"}`, nil, &list); len(list.Runs) != 2 || list.Reduced == "" || !list.View.Members {
		t.Errorf("the pack lists %+v", list)
	}
	var served followResult
	if p.ask("follow", "{}", nil, &served); served.Source != "" {
		t.Errorf("a host with no logs serves %+v", served)
	}
}

// benchmarkRuns is 200 runs of 10,000 points: 4 algorithms, 5 tasks and 10 seeds. If uneven, each has its own steps.
func benchmarkRuns(uneven bool) fstest.MapFS {
	tree, random := fstest.MapFS{}, rand.New(rand.NewPCG(1, 2))
	for run := range 200 {
		text, step := []byte("step,return\n"), int64(0)
		for i := range int64(10_000) {
			if step += 100; uneven {
				step += random.Int64N(100)
			}
			text = append(strconv.AppendInt(append(strconv.AppendInt(text, step, 10), ','), i+random.Int64N(3000), 10), '\n')
		}
		tree[fmt.Sprintf("%s/Task%c-v1/seed%d.csv", []string{"a2c", "ppo", "sac", "td3"}[run%4], 'A'+run/4%5, run/20)] = &fstest.MapFile{Data: text}
	}
	return tree
}

// BenchmarkDraw times the whole answer to a change of view, up to its frames.
func BenchmarkDraw(b *testing.B) {
	for _, steps := range []string{"even", "uneven"} {
		tree := benchmarkRuns(steps == "uneven")
		conn := NewConn(Host{Source: func(string) (fs.FS, error) { return tree, nil }}, func([]byte) error { return nil })
		for _, c := range [][2]string{
			{"smooth", `"smoothing": 0.9`}, {"window", `"smooth_window": 20000`}, {"filter", `"filter": "ppo|sac|td3"`}, {"zoom", `"zoom": [3e5, 8e5]`},
			{"members", `"members": true`}, {"iqm", `"center": "iqm"`}, {"each run", `"group_by": ["run"]`}, {"one group", `"group_by": ["regex:"], "task_by": ["regex:"]`},
		} {
			b.Run(steps+"/"+c[0], func(b *testing.B) {
				r := &request{conn: conn, Message: frame.Message{Type: "draw", Body: []byte(`{"sections": ["curves"], "pixels": 400, "view": {` + c[1] + "}}")}}
				answer := func() {
					drawn, err := conn.answer(b.Context(), r)
					if err != nil || r.send(typeResult, drawn) != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(len(drawn.data))/1e6, "MB")
				}
				for answer(); b.Loop(); {
					answer()
				}
			})
		}
	}
}
