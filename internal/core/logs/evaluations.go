package logs

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/internal/core/table"
)

var evaluations = &format{name: "sb3-evaluations", rank: 2, prepare: func(_ *file, s *Sheet) ([]*Sheet, error) { return []*Sheet{s}, nil }}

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

var (
	npyHeader = regexp.MustCompile(`'descr': *'([<>|=])([a-zA-Z]\d*)', *'fortran_order': *(True|False), *'shape': *\(([\dL, ]*)\)`)
	npyTypes  = map[string]func(binary.ByteOrder, []byte) float64{
		"f8": func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) },
		"f4": func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) },
		"i8": func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) },
		"i4": func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) },
		"u8": func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) },
		"u4": func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) },
		"b1": func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) },
	}
)

// rowMeans returns the mean over all but the first axis of a NumPy array. It reads the header itself,
// because npyio unpickles object arrays and panics on a cut header.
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
	errDamaged := errors.New("it is not a whole NumPy array")
	if len(data) < 12 || string(data[:6]) != "\x93NUMPY" {
		return nil, errDamaged
	}
	start := 12 + int(binary.LittleEndian.Uint32(data[8:]))
	if data[6] == 1 {
		start = 10 + int(binary.LittleEndian.Uint16(data[8:]))
	}
	m := npyHeader.FindStringSubmatch(string(data[:min(start, len(data))]))
	switch {
	case m == nil || start > len(data):
		return nil, errDamaged
	case m[2][0] == 'O':
		return nil, errors.New("it is an object array, which is a pickle, and those are never loaded")
	case npyTypes[m[2]] == nil:
		return nil, fmt.Errorf("its element type %q is not read", m[2])
	}
	order, decode, width := binary.ByteOrder(binary.LittleEndian), npyTypes[m[2]], int(m[2][1]-'0')
	if m[1] == ">" {
		order = binary.BigEndian
	}
	rows, elements := 1.0, 1.0
	for i, field := range strings.FieldsFunc(m[4], func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.ParseFloat(field, 64)
		if elements *= n; i == 0 {
			rows = n
		}
	}
	if data = data[start:]; elements*float64(width) != float64(len(data)) {
		return nil, errDamaged
	}
	if elements == 0 {
		return nil, errNoData
	}
	means, each := make([]float64, int(rows)), int(elements/rows)
	for i := range int(elements) {
		row := i / each
		if m[3] == "True" {
			row = i % len(means)
		}
		means[row] += decode(order, data[i*width:])
	}
	for row := range means {
		means[row] /= float64(each)
	}
	return means, nil
}
