package logs

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/format/npy"
)

var evaluations = &format{name: "sb3-evaluations", rank: 2, prepare: asOneRun}

// readEvaluations reads the evaluations.npz of Stable-Baselines3: a row of episodes for each evaluation.
func (f *file) readEvaluations(archive *zip.Reader) error {
	f.format = evaluations.name
	t := &table.Table{}
	for _, member := range archive.File {
		name := strings.TrimSuffix(member.Name, ".npy")
		means, err := rowMeans(member, f.options.MaxFileBytes)
		switch {
		case err != nil && (name == "timesteps" || name == "results"):
			return fmt.Errorf("%s: %w", member.Name, err)
		case err != nil:
			f.problems.Lose(0, "%s is left out: %v", member.Name, err)
		case name == "timesteps":
			t.AddValues(name, means)
		default:
			t.AddValues("(row mean of "+name+")", means)
		}
	}
	x, y := t.Find("timesteps"), t.Find("(row mean of results)")
	if x.Len() != t.Rows {
		return errors.New("its arrays differ in length")
	}
	curve := Curve{X: x, Y: y, Unit: Steps, Role: Eval, Kind: Batch}
	return f.addSheet(&Sheet{Table: t, File: f.name, format: evaluations, Curves: []Curve{curve}})
}

// rowMeans returns the mean over all but the first axis of a NumPy array.
func rowMeans(member *zip.File, limit int64) ([]float64, error) {
	if member.UncompressedSize64 > uint64(limit) {
		return nil, tooLarge("it is larger than", limit, "a log file")
	}
	in, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	array, err := npy.Parse(data)
	if err != nil {
		return nil, err
	}
	return array.RowMeans(), nil
}
