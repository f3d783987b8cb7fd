package logs

import (
	"bytes"
	"io"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// maxParamBytes is far above the 6,000 characters that MLflow lets a parameter have.
const maxParamBytes = 1 << 20

var (
	mlflowRun = &format{name: "mlflow", tracker: true, rank: 3}
	// mlflowID matches the folder of a run, and mlflowModel that of a logged model, which repeats its run's metrics.
	mlflowID    = regexp.MustCompile(`^[0-9a-f]{32}$`)
	mlflowModel = regexp.MustCompile(`^m-[0-9a-f]{32}$`)
	mlflowParts = set("meta.yaml metrics params tags inputs outputs datasets traces")
)

// storeFolders returns the folders of MLflow's runs among some files, and those of their experiments.
func storeFolders(sizes map[string]int64) map[string]bool {
	folders := map[string]bool{}
	for name := range sizes {
		folder, _, found := cutFolder(name, "metrics")
		if ext := path.Ext(name); !found || ext == ".csv" || ext == ".json" || ext == ".jsonl" {
			folder, _, found = cutFolder(name, "tags")
			found = found && strings.HasPrefix(path.Base(name), "mlflow.")
		}
		if _, described := sizes[path.Join(folder, "meta.yaml")]; found && (described || mlflowID.MatchString(path.Base(folder))) {
			folders[folder] = true
		}
	}
	for folder := range maps.Clone(folders) {
		if _, described := sizes[path.Join(folderOf(folder), "meta.yaml")]; described {
			folders[folderOf(folder)] = true
		}
	}
	return folders
}

// placeInStore returns the folder of MLflow's store whose record a file is part of, and its name within that. For any other it returns none.
func placeInStore(name string, folders map[string]bool) (folder, inner string) {
	for folder = name; len(folders) > 0 && folder != folderOf(folder); {
		folder = folderOf(folder)
		inner = strings.TrimPrefix(name, folder+"/")
		if part, _, _ := strings.Cut(inner, "/"); folders[folder] && mlflowParts[part] {
			return folder, inner
		}
	}
	return "", ""
}

// screenStore returns why a file of the store need not be opened.
func (f *file) screenStore() error {
	kind, _, _ := strings.Cut(f.inStore, "/")
	if mlflowModel.MatchString(path.Base(f.home)) || kind != "metrics" && kind != "params" && kind != "meta.yaml" && f.inStore != "tags/mlflow.runName" {
		return ignored("it is in MLflow's store, but is no metric or parameter of a run")
	}
	return nil
}

func (f *file) readStoreFile(in content) error {
	f.format = mlflowRun.name
	kind, name, _ := strings.Cut(f.inStore, "/")
	if kind == "metrics" {
		return f.readMetric(in, name)
	}
	if in.size > maxParamBytes {
		return tooLarge("it is larger than", maxParamBytes, "a parameter in MLflow's store")
	}
	text, err := io.ReadAll(in)
	switch kind {
	case "params":
		f.settings = map[string]any{strings.ReplaceAll(name, "/", "."): pythonLiteral(strings.TrimSpace(string(text)))}
	case "tags":
		f.settings = map[string]any{"mlflow.run_name": strings.TrimSpace(string(text))}
	default:
		f.settings, err = parseYAML(text)
	}
	return err
}

// readMetric reads lines of "milliseconds value step". Old versions write no step, and new ones may add a data set.
func (f *file) readMetric(in content, name string) error {
	if in.size > f.options.MaxFileBytes {
		return tooLarge("it is larger than", f.options.MaxFileBytes, "a log file")
	}
	const usualLine = 36 // bytes
	s := series{name, make([]float64, 0, in.size/usualLine), make([]float64, 0, in.size/usualLine)}
	lines := table.NewLines(in.Reader)
	lines.Growing = f.isGrowing()
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		step, v, ok := parseMetricLine(line.Text)
		switch {
		case !line.Ended && (!ok || len(s.steps) > 0 && step <= s.steps[len(s.steps)-1]):
			f.problems.Lose(line.Number, "the last line is incomplete and is left out")
		case !ok:
			f.problems.Lose(line.Number, "the line is not a time, a value and a step, and is left out")
		default:
			s.steps, s.values = append(s.steps, step), append(s.values, v)
		}
	}
	if lines.Finish(&f.problems); len(s.steps) == 0 {
		return byProduct("it holds no data")
	}
	if !slices.ContainsFunc(s.steps, func(step float64) bool { return step != 0 }) { // the program gave none
		for i := range s.steps {
			s.steps[i] = float64(i)
		}
	}
	f.series = &s
	return nil
}

func parseMetricLine(text []byte) (step, v float64, ok bool) {
	start := bytes.IndexByte(text, ' ') + 1
	if start == 0 {
		return 0, 0, false
	}
	v, end := table.ScanNumber(text, start)
	if end == start { // nan or inf
		word, _, _ := bytes.Cut(text[start:], []byte(" "))
		var err error
		if v, err = strconv.ParseFloat(string(word), 64); err != nil {
			return 0, 0, false
		}
		end += len(word)
	}
	if end == len(text) {
		return 0, v, true
	}
	step, after := table.ScanNumber(text, end+1)
	return step, v, text[end] == ' ' && after > end+1 && (after == len(text) || text[after] == ' ') && !math.IsInf(step, 0)
}

// describeStoreRuns leaves out the runs that were deleted, and gives the others the name of their experiment.
func describeStoreRuns(files []*file) {
	described := map[string]map[string]any{}
	for _, f := range files {
		if f.inStore == "meta.yaml" && f.err == nil {
			described[f.home], f.settings = f.settings, nil
		}
	}
	for _, f := range files {
		run, experiment := described[f.home], described[folderOf(f.home)]
		if folder, _, ok := cutFolder(f.name, "artifacts"); ok && f.inStore == "" {
			run = described[folder]
		}
		switch {
		case run["lifecycle_stage"] == "deleted":
			f.sheets, f.series, f.settings, f.err = nil, nil, nil, ignored("its run was deleted in MLflow")
		case f.err != nil:
		case f.inStore != "meta.yaml":
		case run["run_id"] == nil && run["run_uuid"] == nil:
			f.format, f.err = "", ignored("it describes no run")
		default:
			f.settings = map[string]any{}
			if name, ok := run["run_name"].(string); ok {
				f.settings["mlflow.run_name"] = name
			}
			if name, ok := experiment["name"].(string); ok {
				f.settings["mlflow.experiment"] = name
			}
		}
	}
}
