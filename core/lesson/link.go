package lesson

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rollscope/rollscope/core/share"
	"github.com/rollscope/rollscope/core/share/qr"
)

// The limits of a link. Those of its texts count characters.
const (
	maxTitle    = 120
	maxQuestion = 1000
	maxName     = 80
	maxGhosts   = 4
	maxSteps    = 1e9
)

// shared is what a link holds: a lecturer's lesson and, in one that a student hands in, the run.
type shared struct {
	Setup    setup    `json:"setup"`
	Title    string   `json:"title,omitempty"`
	Question string   `json:"question,omitempty"`
	Shown    []string `json:"shown,omitzero"` // nil for the lesson's own
	HideText bool     `json:"hideText,omitempty"`
	OwnSeed  bool     `json:"ownSeed,omitempty"` // the page draws a seed for each student, in place of the setup's
	// GivenGrid is the lecturer's, where the setup has the one that a student drew.
	GivenGrid []string    `json:"givenGrid,omitempty"`
	Ghosts    []setup     `json:"ghosts,omitempty"`
	Run       *submission `json:"run,omitempty"`
}

// submission says where a run stood. Its points are only the student's word until the run has been repeated and has the same hash.
type submission struct {
	Name   string  `json:"name"`
	Steps  int64   `json:"steps"`
	Hash   string  `json:"hash"`
	Points []point `json:"points"`
}

// admit checks a link as it is made and as it is opened, and passes each setup through form.
func (c catalogue) admit(s shared, form func(checked) setup) (shared, error) {
	main, err := c.check(s.Setup)
	if err != nil {
		return s, err
	}
	s.Setup = form(main)
	if _, err := c.check(setup{Lesson: main.Lesson, Grid: s.GivenGrid}); err != nil {
		return s, err
	}
	if len(s.Ghosts) > maxGhosts {
		return s, fmt.Errorf("a link holds at most %d earlier runs, not %d", maxGhosts, len(s.Ghosts))
	}
	s.Ghosts = slices.Clone(s.Ghosts)
	for i, ghost := range s.Ghosts {
		other, err := c.check(ghost)
		if err != nil {
			return s, err
		}
		if other.Lesson != main.Lesson {
			return s, errors.New("a link's earlier runs must be of its own lesson")
		}
		s.Ghosts[i] = form(other)
	}
	for _, key := range s.Shown {
		if main.Settings[key] == nil && key != "seed" && (key != "grid" || main.Grid == nil) {
			return s, fmt.Errorf("the lesson %q has no control %.40q to show", main.file.Title, key)
		}
	}
	err = errors.Join(checkLength("title", s.Title, maxTitle), checkLength("question", s.Question, maxQuestion))
	if s.Run != nil {
		err = errors.Join(err, s.Run.check(main.file))
	}
	return s, err
}

func checkLength(what, text string, limit int) error {
	if n := utf8.RuneCountInString(text); n > limit {
		return fmt.Errorf("the %s has %d characters, past the limit of %d", what, n, limit)
	}
	return nil
}

func (s *submission) check(f *file) error {
	if s.Steps < 0 || s.Steps > maxSteps {
		return fmt.Errorf("no run has %d steps", s.Steps)
	}
	if len(s.Hash) != 16 || strings.Trim(s.Hash, "0123456789abcdef") != "" {
		return errors.New("a run's hash has 16 hexadecimal digits")
	}
	return errors.Join(checkLength("name", s.Name, maxName), checkPoints(s.Points, f, s.Steps))
}

func checkPoints(points []point, f *file, steps int64) error {
	if len(points) > int(f.Points)+1 {
		return fmt.Errorf("a curve of this lesson has at most %d points, not %d", f.Points+1, len(points))
	}
	for i, p := range points {
		if len(p.Y) == 0 || p.X < 0 || p.X > steps || i > 0 && p.X <= points[i-1].X {
			return fmt.Errorf("point %d of the curve is empty or out of order", i)
		}
	}
	return nil
}

type sealRequest struct {
	Link shared `json:"link"`
}

type sealed struct {
	Fragment string `json:"fragment"`
}

func (c catalogue) seal(ask sealRequest) (sealed, error) {
	s, err := c.admit(ask.Link, checked.brief)
	if err != nil {
		return sealed{}, err
	}
	stored := payload{shared: s}
	if s.Run != nil {
		stored.pack(s.Run.Points, c[s.Setup.Lesson])
		stored.Run = &submission{Name: s.Run.Name, Steps: s.Run.Steps, Hash: s.Run.Hash}
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return sealed{}, err
	}
	fragment, err := share.Encode(share.Lesson, text)
	return sealed{fragment}, err
}

type textRequest struct {
	Text string `json:"text"`
}

type unsealed struct {
	Link   shared `json:"link"`
	Notice string `json:"notice,omitempty"`
}

// open takes a whole address, or its fragment.
func (c catalogue) open(ask textRequest) (unsealed, error) {
	text := ask.Text[strings.Index(ask.Text, "#")+1:]
	if place, rest, ok := strings.Cut(text, "/"); ok && len(place) < 16 { // the page may name a place first
		text = rest
	}
	opened, err := share.DecodeAs(share.Lesson, text)
	if err != nil {
		return unsealed{}, err
	}
	var stored payload
	if err := decode(opened.Payload, &stored); err != nil || len(stored.Gaps) != len(stored.Heights) {
		return unsealed{}, fmt.Errorf("%w: its lesson cannot be read", share.ErrDamaged)
	}
	f, err := c.find(stored.Setup.Lesson)
	if err != nil {
		return unsealed{}, err
	}
	if stored.Run != nil {
		stored.Run.Points = stored.unpack(f)
	}
	if f.Experiment != "lab" { // only the training of networks has had another arithmetic
		opened.Notice = ""
	}
	s, err := c.admit(stored.shared, func(c checked) setup { return c.setup })
	return unsealed{s, opened.Notice}, err
}

func drawQR(ask textRequest) (qr.Code, error) { return qr.Draw(ask.Text) }
