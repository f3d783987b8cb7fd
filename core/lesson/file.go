package lesson

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// fileVersion is that of the lesson files' format. Version 1 lacks only the claims of controls and the tasks of choices.
const fileVersion = 2

//go:embed lessons/*.json
var files embed.FS

// file is a lesson, as docs/lessons.md describes it. The page bundles the same files, and reads the fields that are unused here.
type file struct {
	Version    int
	ID, Number string
	Title      string
	Summary    string
	Question   string
	Paragraphs []string
	Equation   struct{ Text, Where string }
	Scene      string
	Seed       uint32
	Unit       string
	Pace       float64
	Measures   []measure
	Controls   []control
	Contrast   map[string]any
	Grid       *layout

	// Score of the first measure is what runs are compared by, unless a control has a claim.
	Score      string
	Points     int64 // after the first
	Experiment string
	Parameters map[string]any
}

type measure struct {
	Key, Label string
	Low, High  *float64
	Apart, Log bool
}

// control is a slider, or a list of choices. Its value goes to the parameter that Sets names, or else to that of its own key.
type control struct {
	Key, Label, Help string
	Shown            bool
	Default          any
	Min, Max, Step   float64
	Choices          []choice
	Sets             string
	Claim            *claim // for runs that differ in this control alone
}

// choice may Set further parameters.
type choice struct {
	Value any
	Label string
	Set   map[string]any
	Task  string // runs of different tasks are not compared
}

type layout struct {
	Rows     []string
	Editable bool
	Tiles    []demo.Tile
}

// decode refuses a field that v lacks, since a misspelt one would silently take its default.
func decode(text []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}

func parseFile(text []byte) (*file, error) {
	f := &file{}
	if err := decode(text, f); err != nil {
		return nil, err
	}
	if f.Version < 1 || f.Version > fileVersion {
		return nil, fmt.Errorf("the lesson's format is version %d, not 1 to %d", f.Version, fileVersion)
	}
	return f, nil
}

// catalogue reads each lesson when it is first asked for. A file is named <number>-<id>.json.
type catalogue map[string]*file

func (c catalogue) find(id string) (*file, error) {
	if f := c[id]; f != nil {
		return f, nil
	}
	names, _ := fs.Glob(files, "lessons/*") // the pattern is sound
	var ids []string
	for _, name := range names {
		_, own, _ := strings.Cut(strings.TrimSuffix(name, ".json"), "-")
		if ids = append(ids, own); own == id {
			text, _ := files.ReadFile(name) // it is embedded
			f, err := parseFile(text)
			c[id] = f
			return f, err
		}
	}
	return nil, fmt.Errorf("there is no lesson %.40q; the lessons are %s", id, strings.Join(ids, ", "))
}
