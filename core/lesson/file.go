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

// file is a lesson, as docs/reference/lessons.md describes it. The page bundles the same files, and reads the fields that are unused here.
type file struct {
	Version    int              `json:"version"`
	ID         string           `json:"id"`
	Number     string           `json:"number"`
	Title      string           `json:"title"`
	Summary    string           `json:"summary"`
	Question   string           `json:"question"`
	Paragraphs []string         `json:"paragraphs"`
	Equation   equation         `json:"equation"`
	Scene      string           `json:"scene"`
	Seed       uint32           `json:"seed"`
	Unit       string           `json:"unit"`
	Pace       float64          `json:"pace"` // steps a second at normal speed
	Measures   []measure        `json:"measures"`
	Controls   []control        `json:"controls"`
	Contrast   map[string]value `json:"contrast"` // the change that the text invites
	Grid       *layout          `json:"grid,omitempty"`

	// Score of the first measure is what runs are compared by, unless a control has a claim.
	Score      string         `json:"score"`
	Points     int64          `json:"points"` // after the first
	Experiment string         `json:"experiment"`
	Parameters map[string]any `json:"parameters"`
}

type equation struct {
	Text  string `json:"text"`
	Where string `json:"where"`
}

type measure struct {
	Key   string   `json:"key"`
	Label string   `json:"label"`
	Low   *float64 `json:"low,omitempty"`
	High  *float64 `json:"high,omitempty"`
	Apart bool     `json:"apart,omitempty"` // whether it has a chart of its own
	Log   bool     `json:"log,omitempty"`
}

// control is a slider, or a list of choices. Its value goes to the parameter that Sets names, or else to that of its own key.
type control struct {
	Key     string   `json:"key"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	Shown   bool     `json:"shown,omitempty"`
	Default value    `json:"default"`
	Min     float64  `json:"min,omitempty"`
	Max     float64  `json:"max,omitempty"`
	Step    float64  `json:"step,omitempty"`
	Choices []choice `json:"choices,omitempty"`
	Sets    string   `json:"sets,omitempty"`
	Claim   *claim   `json:"claim,omitempty"` // for runs that differ in this control alone
}

// choice may Set further parameters.
type choice struct {
	Value value          `json:"value"`
	Label string         `json:"label"`
	Set   map[string]any `json:"set,omitempty"`
	Task  string         `json:"task,omitempty"` // runs of different tasks are not compared
}

type layout struct {
	Rows     []string    `json:"rows"`
	Editable bool        `json:"editable,omitempty"`
	Tiles    []demo.Tile `json:"tiles"`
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
		ids = append(ids, own)
		if own == id {
			text, _ := files.ReadFile(name) // it is embedded
			f, err := parseFile(text)
			c[id] = f
			return f, err
		}
	}
	return nil, fmt.Errorf("there is no lesson %.40q; the lessons are %s", id, strings.Join(ids, ", "))
}
