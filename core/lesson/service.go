package lesson

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// maxOpen is how many runs a Service keeps. One more closes the run that has gone unused for longest.
const maxOpen = 8

// Service holds the runs of one page. It serves one goroutine at a time.
type Service struct {
	backend ir.Backend
	lessons catalogue
	open    []opened // the most recently used last
	started int
}

type opened struct {
	id  int
	run *run
}

// NewService returns a Service that trains on backend.
func NewService(backend ir.Backend) *Service { return &Service{backend: backend, lessons: catalogue{}} }

// Answer takes a request's type and its JSON, and returns the value whose JSON is the result. Errors are meant for the student.
func (s *Service) Answer(request string, body []byte) (any, error) {
	switch request {
	case "lesson_start":
		return answer(request, body, s.start)
	case "lesson_advance":
		return answer(request, body, s.advance)
	case "lesson_close":
		return answer(request, body, s.close)
	case "lesson_learned":
		return answer(request, body, s.learned)
	case "lesson_episode":
		return answer(request, body, s.episode)
	case "lesson_hand":
		return answer(request, body, s.manual)
	case "lesson_labels":
		return answer(request, body, s.lessons.label)
	case "lesson_compare":
		return answer(request, body, s.lessons.compare)
	case "lesson_link":
		return answer(request, body, s.lessons.seal)
	case "lesson_open":
		return answer(request, body, s.lessons.open)
	case "lesson_class":
		return answer(request, body, s.lessons.gather)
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

type startRequest struct {
	Setup setup `json:"setup"`
}

type started struct {
	Run   int   `json:"run"`
	Setup setup `json:"setup"`
	demo.Outline
	Progress progress `json:"progress"`
}

func (s *Service) start(ask startRequest) (started, error) {
	c, err := s.lessons.check(ask.Setup)
	if err != nil {
		return started{}, err
	}
	if len(s.open) == maxOpen {
		if _, err := s.close(runRequest{s.open[0].id}); err != nil {
			return started{}, err
		}
	}
	r, err := newRun(s.backend, c)
	if err != nil {
		return started{}, err
	}
	s.started++
	s.open = append(s.open, opened{s.started, r})
	first, err := r.progress(nil)
	return started{s.started, c.setup, r.outline, first}, err
}

type runRequest struct {
	Run int `json:"run"`
}

// remove takes a run out of the list. It returns nil for one that is not open.
func (s *Service) remove(id int) *run {
	i := slices.IndexFunc(s.open, func(o opened) bool { return o.id == id })
	if i < 0 {
		return nil
	}
	r := s.open[i].run
	s.open = slices.Delete(s.open, i, i+1)
	return r
}

// use finds a run, and moves it to the end of the list.
func (s *Service) use(id int) (*run, error) {
	r := s.remove(id)
	if r == nil {
		return nil, errors.New("this run has been closed: reset the lesson to start it again")
	}
	s.open = append(s.open, opened{id, r})
	return r, nil
}

func (s *Service) close(ask runRequest) (struct{}, error) {
	r := s.remove(ask.Run)
	if r == nil {
		return struct{}{}, nil
	}
	return struct{}{}, r.Close()
}

type advanceRequest struct {
	Run   int   `json:"run"`
	Steps int64 `json:"steps"`
}

func (s *Service) advance(ask advanceRequest) (progress, error) {
	r, err := s.use(ask.Run)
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
	Run      int  `json:"run"`
	Snapshot *int `json:"snapshot,omitempty"`
	Shipped  bool `json:"shipped"`
}

func (s *Service) snapshot(ask snapshotRequest) (demo.Snapshot, error) {
	r, err := s.use(ask.Run)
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

func (s *Service) learned(ask snapshotRequest) (demo.Learned, error) {
	snapshot, err := s.snapshot(ask)
	if err != nil {
		return demo.Learned{}, err
	}
	return snapshot.Learned()
}

type episodeRequest struct {
	snapshotRequest
	Episode uint32 `json:"episode"`
}

func (s *Service) episode(ask episodeRequest) (trajectory, error) {
	snapshot, err := s.snapshot(ask.snapshotRequest)
	if err != nil {
		return trajectory{}, err
	}
	return play(snapshot, ask.Episode)
}

type manualRequest struct {
	Run      int       `json:"run"`
	Snapshot *int      `json:"snapshot,omitempty"`
	Episode  uint32    `json:"episode"`
	Actions  []float32 `json:"actions"`
}

func (s *Service) manual(ask manualRequest) (manualState, error) {
	r, err := s.use(ask.Run)
	if err != nil {
		return manualState{}, err
	}
	return r.playManually(ask)
}
