// Package lesson runs the experiments of the teaching demos, and answers the requests of the page that shows them.
// docs/lessons.md describes the lessons, their files and the requests.
package lesson

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// maxOpen is how many runs a Player keeps. One more closes the run that has gone unused for longest.
const maxOpen = 8

// Player holds the runs of one page. It serves one goroutine at a time.
type Player struct {
	backend ir.Backend
	lessons catalogue
	open    []opened // the most recently used last
	started int
}

type opened struct {
	id  int
	run *run
}

// NewPlayer returns a Player that trains on backend.
func NewPlayer(backend ir.Backend) *Player { return &Player{backend: backend, lessons: catalogue{}} }

// Answer takes a request's type and its JSON, and returns the value whose JSON is the result. Errors are meant for the student.
func (p *Player) Answer(request string, body []byte) (any, error) {
	switch request {
	case "lesson_start":
		return answer(request, body, p.start)
	case "lesson_advance":
		return answer(request, body, p.advance)
	case "lesson_close":
		return answer(request, body, p.close)
	case "lesson_learned":
		return answer(request, body, p.learned)
	case "lesson_episode":
		return answer(request, body, p.episode)
	case "lesson_hand":
		return answer(request, body, p.hand)
	case "lesson_labels":
		return answer(request, body, p.lessons.label)
	case "lesson_compare":
		return answer(request, body, p.lessons.compare)
	case "lesson_link":
		return answer(request, body, p.lessons.seal)
	case "lesson_open":
		return answer(request, body, p.lessons.open)
	case "lesson_class":
		return answer(request, body, p.lessons.gather)
	case "lesson_qr":
		return answer(request, body, drawQR)
	}
	return nil, fmt.Errorf("there is no request of type %q", request)
}

func answer[Request, Result any](name string, body []byte, handle func(Request) (Result, error)) (any, error) {
	var request Request
	if err := decode(body, &request); err != nil {
		return nil, fmt.Errorf("the %s request cannot be read: %w", name, err)
	}
	return handle(request)
}

type startRequest struct{ Setup setup }

type started struct {
	Run   int   `json:"run"`
	Setup setup `json:"setup"`
	demo.Outline
	Progress progress `json:"progress"`
}

func (p *Player) start(ask startRequest) (started, error) {
	s, err := p.lessons.check(ask.Setup)
	if err == nil && len(p.open) == maxOpen {
		_, err = p.close(runRequest{p.open[0].id})
	}
	if err != nil {
		return started{}, err
	}
	r, err := newRun(p.backend, s)
	if err != nil {
		return started{}, err
	}
	p.started++
	p.open = append(p.open, opened{p.started, r})
	first, err := r.progress(nil)
	return started{p.started, s.setup, r.outline, first}, err
}

type runRequest struct{ Run int }

// use finds a run, and moves it to the end of the list.
func (p *Player) use(id int) (*run, error) {
	i := slices.IndexFunc(p.open, func(o opened) bool { return o.id == id })
	if i < 0 {
		return nil, errors.New("this run has been closed: reset the lesson to start it again")
	}
	found := p.open[i]
	p.open = append(slices.Delete(p.open, i, i+1), found)
	return found.run, nil
}

func (p *Player) close(ask runRequest) (none struct{}, _ error) {
	r, closed := p.use(ask.Run)
	if closed != nil {
		return none, nil
	}
	p.open = slices.Delete(p.open, len(p.open)-1, len(p.open))
	return none, r.Close()
}

type advanceRequest struct {
	Run   int
	Steps int64
}

func (p *Player) advance(ask advanceRequest) (progress, error) {
	r, err := p.use(ask.Run)
	if err != nil {
		return progress{}, err
	}
	last, err := r.advance(ask.Steps)
	if err != nil {
		return progress{}, err
	}
	return r.progress(last)
}

type snapshotRequest struct {
	Run      int
	Snapshot *int
	Shipped  bool
}

func (p *Player) snapshot(ask snapshotRequest) (demo.Snapshot, error) {
	r, err := p.use(ask.Run)
	if err != nil {
		return nil, err
	}
	if !ask.Shipped {
		return r.snapshot(ask.Snapshot)
	}
	if e, ok := r.Experiment.(interface{ Shipped() demo.Snapshot }); ok {
		return e.Shipped(), nil
	}
	return nil, errors.New("no trained policy comes with this lesson")
}

func (p *Player) learned(ask snapshotRequest) (demo.Learned, error) {
	s, err := p.snapshot(ask)
	if err != nil {
		return demo.Learned{}, err
	}
	return s.Learned()
}

type episodeRequest struct {
	snapshotRequest
	Episode uint32
}

func (p *Player) episode(ask episodeRequest) (episode, error) {
	s, err := p.snapshot(ask.snapshotRequest)
	if err != nil {
		return episode{}, err
	}
	return play(s, ask.Episode)
}

type handRequest struct {
	Run      int
	Snapshot *int
	Episode  uint32
	Actions  []float32
}

func (p *Player) hand(ask handRequest) (handState, error) {
	r, err := p.use(ask.Run)
	if err != nil {
		return handState{}, err
	}
	return r.playByHand(ask.Snapshot, ask.Episode, ask.Actions)
}
