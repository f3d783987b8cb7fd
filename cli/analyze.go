package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart/paper"
)

// Large logs are columns of numbers, which cost the collector nothing to mark, so it can run often and keep the peak low.
// Small ones may be thousands of runs' settings and names, which are slow to mark and take little room.
const (
	largeLogBytes                  = 32 << 20
	largeGCPercent, smallGCPercent = 40, 200
)

// paceCollector wraps progress so that the collector's pace follows the size of the logs. Call restore when the work is done.
func paceCollector(progress analysis.Progress) (paced analysis.Progress, restore func()) {
	before, small := debug.SetGCPercent(largeGCPercent), false
	return func(stage string, done, total int64) {
		if stage == "reading" && small != (total < largeLogBytes) { // an archive may add to the total
			small = !small
			debug.SetGCPercent(map[bool]int{true: smallGCPercent, false: largeGCPercent}[small])
		}
		progress(stage, done, total)
	}, func() { debug.SetGCPercent(before) }
}

type analyzeCommand struct {
	Paths  []string `arg:"" name:"path" help:"Log files, folders and archives."`
	JSON   bool     `help:"Print the whole report as one JSON object."`
	Out    string   `placeholder:"DIR" help:"Write the figures, tables, captions and results to this folder."`
	View   string   `placeholder:"FILE" help:"A view saved from the page. Any flag below overrides it."`
	HTML   string   `placeholder:"FILE" help:"Write the view and its data as one page that opens offline."`
	Curves string   `placeholder:"FILE" help:"Write every point of every metric as CSV: run, group, task, seed, metric, x, value."`

	X           string   `group:"Curves" placeholder:"COLUMN" help:"The x column, in place of the detected one."`
	Y           string   `group:"Curves" placeholder:"COLUMN" help:"The y column, in place of the detected return."`
	Role        string   `group:"Curves" placeholder:"train|eval" help:"Which returns to use. By default eval, where all runs on a task have them."`
	EpisodeMean int      `group:"Curves" placeholder:"N" help:"Turn per-episode returns into the mean of the last N episodes."`
	Smoothing   *float64 `group:"Curves" placeholder:"W" help:"TensorBoard's smoothing weight, from 0 to below 1. By default 0.6 for curves of 200 points or more, and 0 for others."`
	Decimal     string   `group:"Curves" placeholder:"point|comma" help:"The decimal mark, for tables that leave it in doubt."`
	GroupBy     []string `group:"Curves" sep:"none" placeholder:"KEY" help:"Group runs by a setting, or by algorithm, task, run, folder:N or regex:PATTERN. Repeatable."`
	TaskBy      []string `group:"Curves" sep:"none" placeholder:"KEY" help:"Name each run's task by such a key."`

	Score       string    `group:"Scores" placeholder:"final|best|auc" help:"How a curve becomes a score (default final)."`
	Window      float64   `group:"Scores" placeholder:"SHARE" help:"The share of the budget that the final score averages (default 0.1)."`
	Budget      float64   `group:"Scores" placeholder:"X" help:"The x at which runs are scored, such as 1e6. By default, where most runs of most groups end."`
	Baselines   string    `group:"Scores" placeholder:"CSV" help:"A table of task, low score and high score, by which scores are normalised."`
	Normalize   string    `group:"Scores" placeholder:"minmax|none" help:"Without --baselines: normalise by each task's range, or pool raw scores. By default tasks are normalised unless they share a scale."`
	Reps        int       `group:"Scores" placeholder:"N" help:"Bootstrap repetitions for the aggregates (default 50000)."`
	Thresholds  []float64 `group:"Scores" placeholder:"T" help:"The scores at which performance profiles are taken."`
	LabBaseline []string  `group:"Scores" sep:"none" placeholder:"[ENV=]RANDOM[,SOLVED,STEPS]" help:"Replace SLM Lab's baseline. Repeatable."`
	RankBy      string    `group:"Scores" placeholder:"score|METRIC" help:"What ranks the trials of an SLM Lab search. By default the lab's own metric."`

	Figures figureFlags `embed:"" group:"Figures"`
}

func (cmd *analyzeCommand) Run(ctx context.Context, c console) error {
	v, err := cmd.view()
	if err != nil {
		return wrongCall{err}
	}
	sources, err := cmd.sources()
	if err != nil {
		return err
	}
	if err := cmp.Or(refuseWithin("--out", cmd.Out, cmd.Paths), refuseWithin("--html", cmd.HTML, cmd.Paths), refuseWithin("--curves", cmd.Curves, cmd.Paths)); err != nil {
		return wrongCall{err}
	}
	if err := cmp.Or(checkHTML(cmd.HTML, cmd.View, cmd.Baselines), checkOutput("--curves", cmd.Curves, pointsOutput, cmd.View, cmd.Baselines), checkResultsFolder(cmd.Out)); err != nil {
		return err
	}
	bars := stageBars{console: c, start: time.Now()}
	progress, restore := paceCollector(bars.update)
	defer restore()
	result, remarks, err := cmd.analyze(ctx, sources, v, progress)
	bars.finish()
	if errors.Is(err, view.ErrOptions) {
		return wrongCall{err}
	} else if err != nil {
		return err
	}
	c.printWarnings(slices.Concat(result.Warnings, remarks))
	if cmd.JSON {
		err = c.printJSON(result)
	} else if len(result.Runs) > 0 {
		printReport(c.out, result)
	}
	if len(result.Runs) == 0 {
		return fmt.Errorf("no run was found in %s", strings.Join(cmd.Paths, ", "))
	}
	return err
}

// analyze reads the logs and writes the files that were asked for. The remarks are about those files.
func (cmd *analyzeCommand) analyze(ctx context.Context, sources []analysis.Source, v analysis.View, progress analysis.Progress) (result *analysis.Report, remarks []report.Warning, err error) {
	logs, err := analysis.Load(ctx, sources, analysis.LoadOptions{Decimal: v.Decimal, Progress: progress})
	if err != nil {
		return nil, nil, err
	}
	v.Progress = progress
	if err := cmd.Figures.rename(ctx, logs, &v); err != nil {
		return nil, nil, err
	}
	if err := checkLabResults(ctx, cmd.Out, logs, v); err != nil {
		return nil, nil, err
	}
	if result, err = logs.Report(ctx, v); err != nil {
		return nil, nil, err
	}
	if len(result.Runs) == 0 {
		return result, nil, cmd.whyNoRun(ctx, logs, v)
	}
	if cmd.Out != "" {
		document, err := logs.Draw(ctx, v, analysis.DrawOptions{Hashes: true, Progress: progress})
		if err != nil {
			return nil, nil, err
		}
		if remarks, err = writeResults(ctx, result, paper.New(document, v.Export), cmd.Out, cmd.Paths, progress); err != nil {
			return nil, nil, err
		}
	}
	if cmd.Curves != "" {
		if err := writePoints(ctx, cmd.Curves, logs, v); err != nil {
			return nil, nil, err
		}
	}
	if cmd.HTML != "" {
		err = writeHTML(ctx, cmd.HTML, logs, v)
	}
	return result, remarks, err
}

// whyNoRun returns an error if it is the view that leaves no run.
func (cmd *analyzeCommand) whyNoRun(ctx context.Context, logs *analysis.Logs, v analysis.View) error {
	selection, err := logs.Select(ctx, v)
	switch {
	case err != nil || selection.Total == 0 || len(selection.Used) > 0:
		return err
	case len(selection.Matched) == 0:
		return fmt.Errorf("the filter %q of %s matches no run, of %d that were read", v.Filter, cmd.View, selection.Total)
	}
	return fmt.Errorf("%s leaves no run: all that pass its filter are unticked (\"only\", \"hidden\") or excluded", cmd.View)
}

// view returns the saved view, or the first chart's, with each given flag in place of its own setting.
func (cmd *analyzeCommand) view() (v analysis.View, err error) {
	if cmd.View != "" {
		saved, err := os.ReadFile(cmd.View)
		if err == nil {
			v, err = view.Parse(saved)
		}
		if err != nil {
			return v, fmt.Errorf("--view %s: %w", cmd.View, err)
		}
	}
	options, err := cmd.options()
	if err != nil {
		return v, err
	}
	if options.Normalize != "" {
		v.Baselines = "" // which would win over the flag
	}
	given, own := reflect.ValueOf(options), reflect.ValueOf(&v.Options).Elem()
	for i := range given.NumField() {
		if !given.Field(i).IsZero() {
			own.Field(i).Set(given.Field(i))
		}
	}
	if cmd.Smoothing != nil {
		v.Smoothing, v.SmoothWindow = cmd.Smoothing, 0
	}
	v.Decimal = cmp.Or(cmd.Decimal, v.Decimal)
	if err := cmd.Figures.apply(&v); err != nil {
		return v, err
	}
	return v, v.Validate()
}

// sources opens the paths. A view was made on dropped folders, so it knows each by its last name,
// and an HTML file is for others, who should not see the rest.
func (cmd *analyzeCommand) sources() ([]analysis.Source, error) {
	sources, err := logSources(cmd.Paths)
	if err != nil || cmd.View == "" && (cmd.HTML == "" || len(sources) == 1) {
		return sources, err
	}
	folders := map[string]int{}
	for _, source := range sources {
		folders[path.Base(source.Path)]++
	}
	for i, source := range sources {
		if name := path.Base(source.Path); folders[name] == 1 {
			sources[i].Name = name
		}
	}
	return sources, nil
}

func (cmd *analyzeCommand) options() (analysis.Options, error) {
	options := analysis.Options{
		X: cmd.X, Y: cmd.Y, Role: cmd.Role, EpisodeMean: cmd.EpisodeMean, GroupBy: cmd.GroupBy, TaskBy: cmd.TaskBy,
		Score: cmd.Score, Window: cmd.Window, Budget: cmd.Budget, Normalize: cmd.Normalize, Reps: cmd.Reps, Thresholds: cmd.Thresholds, RankBy: cmd.RankBy,
	}
	if cmd.Baselines != "" {
		text, err := os.ReadFile(cmd.Baselines)
		if err != nil {
			return options, fmt.Errorf("--baselines: %w", err)
		}
		options.Baselines = string(text)
		if len(text) == 0 {
			return options, fmt.Errorf("--baselines: %s is empty", cmd.Baselines)
		}
	}
	if cmd.LabBaseline != nil {
		options.LabBaselines = map[string][]float64{}
	}
	for _, given := range cmd.LabBaseline {
		split := strings.LastIndexByte(given, '=')
		var values []float64
		for field := range strings.SplitSeq(given[split+1:], ",") {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return options, fmt.Errorf("--lab-baseline %s: %q is not a number", given, field)
			}
			values = append(values, v)
		}
		options.LabBaselines[given[:max(split, 0)]] = values
	}
	return options, options.Validate()
}

// logSources opens the paths. One folder's files are named within it, and those of several by the paths as given.
func logSources(paths []string) ([]analysis.Source, error) {
	var sources []analysis.Source
	for _, given := range paths {
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		root := filepath.VolumeName(absolute) + string(filepath.Separator)
		source := analysis.Source{FS: os.DirFS(root), Path: filepath.ToSlash(strings.TrimPrefix(absolute, root))}
		if len(paths) > 1 {
			source.Name = filepath.ToSlash(filepath.Clean(given))
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func (c console) printWarnings(warnings []report.Warning) {
	for _, w := range warnings {
		place := ""
		if w.Line > 0 {
			place = fmt.Sprintf("%s:%d: ", w.File, w.Line)
		} else if w.File != "" {
			place = w.File + ": "
		}
		c.warn("%s", printable(place+w.Message))
	}
}

// stageBars shows a bar for the current stage of the work, once that has lasted long enough to wait for.
type stageBars struct {
	console
	start time.Time
	stage string
	bar   *progressbar.ProgressBar
}

func (s *stageBars) update(stage string, done, total int64) {
	if total == 0 || s.bar == nil && time.Since(s.start) < 300*time.Millisecond {
		return
	}
	if stage != s.stage {
		s.finish()
		s.stage, s.bar = stage, s.progress(100, stage, "%")
	}
	// A bar that reaches its end is finished, but archives can add to the total.
	_ = s.bar.Set64(min(99, 100*done/total)) // a bar that cannot be drawn is no reason to stop
}

func (s *stageBars) finish() {
	if s.bar != nil {
		_ = s.bar.Finish()
	}
}
