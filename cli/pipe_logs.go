package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/chart/paper"
	"github.com/rollscope/rollscope/core/chart/render"
)

// pipeLogsCommand reads logs once, and answers for them to python/rollscope/_runs.py.
type pipeLogsCommand struct {
	Analyze analyzeCommand `embed:""`
}

// A logsRequest asks for something under the view that analyze's arguments give.
type logsRequest struct {
	Get       string   `json:"get"` // "curves", "report", "figure" or "page"
	Arguments []string `json:"arguments"`

	Metrics []string        `json:"metrics"` // of the curves; by default all
	Figure  string          `json:"figure"`
	Format  render.Format   `json:"format"`
	Page    packing.Options `json:"page"`
}

// returnName asks for each run's return, whatever its logger called it.
const returnName = "return"

// loadedLogs is the state of a pipeLogsCommand.
type loadedLogs struct {
	*analysis.Logs
	console console
	pipe    pipe
	warned  map[report.Warning]bool
}

func (cmd *pipeLogsCommand) Run(ctx context.Context, c console) error {
	defer debug.SetGCPercent(debug.SetGCPercent(largeGCPercent))
	l := &loadedLogs{console: c, pipe: newPipe(c), warned: map[report.Warning]bool{}}
	if err := l.load(ctx, &cmd.Analyze); err != nil {
		return blamingOptions(err)
	}
	return l.pipe.serve(func() error {
		var request logsRequest
		if err := l.pipe.receive(&request); err != nil {
			return err
		}
		line, arrays, err := l.answer(ctx, request)
		if err != nil {
			return l.pipe.refuse(blamingOptions(err))
		}
		return l.pipe.send(line, arrays...)
	})
}

func blamingOptions(err error) error {
	if errors.Is(err, view.ErrOptions) {
		return wrongCall{err}
	}
	return err
}

func (l *loadedLogs) load(ctx context.Context, cmd *analyzeCommand) error {
	v, err := cmd.view()
	if err != nil {
		return wrongCall{err}
	}
	sources, err := cmd.sources()
	if err != nil {
		return err
	}
	bars := stageBars{console: l.console, start: time.Now()}
	l.Logs, err = analysis.Load(ctx, sources, analysis.LoadOptions{Decimal: v.Decimal, Progress: bars.update})
	if bars.finish(); err != nil {
		return err
	}
	imported, warnings, err := l.Imported(ctx, v)
	if err != nil {
		return err
	}
	l.warnOnce(warnings)
	selection, err := l.Select(ctx, v)
	if err != nil {
		return err
	}
	if len(selection.Used) == 0 {
		return cmp.Or(cmd.whyNoRun(ctx, l.Logs, v), fmt.Errorf("no run was found in %s", strings.Join(cmd.Paths, ", ")))
	}
	return l.pipe.send(map[string]string{"summary": imported.Summary})
}

func (l *loadedLogs) warnOnce(warnings []report.Warning) {
	for _, w := range warnings {
		if !l.warned[w] {
			l.warned[w] = true
			l.console.printWarnings([]report.Warning{w})
		}
	}
}

func (l *loadedLogs) answer(ctx context.Context, r logsRequest) (line any, arrays [][]byte, err error) {
	var cmd analyzeCommand
	if _, err := kong.Must(&cmd, kong.NoDefaultHelp()).Parse(r.Arguments); err != nil {
		return nil, nil, wrongCall{err}
	}
	v, err := cmd.view()
	if err != nil {
		return nil, nil, wrongCall{err}
	}
	bars := stageBars{console: l.console, start: time.Now()}
	defer bars.finish()
	v.Progress = bars.update
	if err := cmd.Figures.rename(ctx, l.Logs, &v); err != nil {
		return nil, nil, err
	}
	switch r.Get {
	case "curves":
		return l.curves(ctx, v, r.Metrics)
	case "report":
		result, err := l.Report(ctx, v)
		if err == nil {
			l.warnOnce(result.Warnings)
		}
		return result, nil, err
	case "figure":
		return l.figure(ctx, v, r.Figure, r.Format)
	case "page":
		if page == nil {
			return nil, nil, errors.New("this binary was built without the page: install a wheel, or run `make build`")
		}
		file, err := htmlFile(ctx, l.Logs, v, r.Page)
		return map[string]int{"bytes": len(file)}, [][]byte{file}, err
	}
	return nil, nil, fmt.Errorf("%q is not a request", r.Get)
}

// curves replies with a row for each curve, then the x of all their points, and then the values.
func (l *loadedLogs) curves(ctx context.Context, v analysis.View, metrics []string) (line any, arrays [][]byte, err error) {
	curves, err := l.Points(ctx, v)
	if err != nil {
		return nil, nil, err
	}
	var rows [][]any
	var xs, values [][]byte
	logged := map[string]bool{}
	for _, c := range curves {
		logged[c.Metric], logged[returnName] = true, logged[returnName] || c.IsReturn || c.Metric == returnName
		if len(metrics) == 0 || slices.Contains(metrics, c.Metric) || c.IsReturn && slices.Contains(metrics, returnName) {
			rows = append(rows, []any{c.Run, c.Group, c.Task, c.Seed, c.Metric, len(c.X)})
			xs, values = append(xs, bytesOf(c.X)), append(values, bytesOf(c.Values))
		}
	}
	for _, metric := range metrics {
		if !logged[metric] {
			return nil, nil, wrongCall{fmt.Errorf("no run has the metric %q; curves() with none named gives all", metric)}
		}
	}
	return map[string]any{"curves": rows}, append(xs, values...), nil
}

// figure draws the grid of an ID, or the first of a kind, such as "curves".
func (l *loadedLogs) figure(ctx context.Context, v analysis.View, name string, format render.Format) (line any, arrays [][]byte, err error) {
	kind, metric, _ := strings.Cut(name, ":")
	if kind == "curves" && metric != "" {
		if metric == returnName {
			metric = view.Return
		}
		v.Pinned, v.Metrics = nil, []string{metric}
	}
	section := "compare"
	if slices.Contains([]string{"curves", "lab", "sweep"}, kind) {
		section = kind
	}
	document, err := l.Draw(ctx, v, analysis.DrawOptions{Sections: []string{section}, Hashes: true})
	if err != nil {
		return nil, nil, err
	}
	at := slices.IndexFunc(document.Grids, func(g chart.Grid) bool {
		return len(g.Figures) > 0 && (g.ID == name || strings.HasPrefix(g.ID, name+":") || kind == "curves")
	})
	if at < 0 {
		return nil, nil, l.noFigure(ctx, v, name)
	}
	document.Grids = document.Grids[at : at+1]
	file, remarks, err := render.File(document.Grids[0], v.Export, format)
	if err != nil {
		return nil, nil, wrongCall{err}
	}
	for _, remark := range remarks {
		l.warnOnce([]report.Warning{{Message: remark}})
	}
	return map[string]any{"bytes": len(file), "caption": paper.New(document, v.Export).Figures[0].Caption}, [][]byte{file}, nil
}

func (l *loadedLogs) noFigure(ctx context.Context, v analysis.View, name string) error {
	v.Metrics = nil
	document, err := l.Draw(ctx, v, analysis.DrawOptions{})
	if err != nil {
		return err
	}
	var names []string
	for _, figure := range paper.New(document, v.Export).Figures {
		names = append(names, figure.ID)
	}
	return wrongCall{fmt.Errorf("these runs have no figure %q; theirs are %s", name, strings.Join(names, ", "))}
}
