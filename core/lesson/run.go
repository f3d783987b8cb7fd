package lesson

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/deep"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/lesson/internal/tabular"
	"github.com/rollscope/rollscope/core/train/agent"
)

// slice is how long an advance goes on. The clock decides where a run pauses, and never what it computes.
const slice = 20 * time.Millisecond

// point is one of a curve, with a value for each of the lesson's measures.
type point struct {
	X int64        `json:"x"`
	Y demo.Numbers `json:"y"`
}

// at is NaN for a measure that the point does not hold.
func (p point) at(column int) float64 {
	if column >= len(p.Y) {
		return math.NaN()
	}
	return float64(p.Y[column])
}

type progress struct {
	Steps  int64            `json:"steps"`
	Done   bool             `json:"done"`
	Points []point          `json:"points"` // those that are new
	Hash   string           `json:"hash"`
	Last   *demo.Transition `json:"last,omitempty"`
	demo.Remarks
	Failure string `json:"failure,omitempty"`
}

// run is an experiment with its history: a snapshot for each point of its curve.
type run struct {
	checked
	demo.Experiment
	outline   demo.Outline
	steps     int64
	curve     demo.Curve
	points    []point
	snapshots []demo.Snapshot
	sent      int // how many points the page has
	failure   string
	manual    *manualEpisode
}

func newExperiment(backend ir.Backend, kind string, r demo.Recipe) (demo.Experiment, error) {
	switch kind {
	case "bandit":
		return tabular.NewBandit(r), nil
	case "planning":
		return tabular.NewPlanner(r), nil
	case "prediction":
		return tabular.NewPredictor(r), nil
	case "control":
		return tabular.NewController(r), nil
	case "lab":
		return deep.New(backend, r)
	case "robot":
		return deep.NewRobot(backend, r)
	}
	return nil, fmt.Errorf("there is no experiment %q", kind)
}

func newRun(backend ir.Backend, s checked) (*run, error) {
	e, err := newExperiment(backend, s.file.Experiment, s.recipe())
	if err != nil {
		return nil, err
	}
	r := &run{checked: s, Experiment: e, outline: e.Outline(), curve: demo.Curve{}}
	if err := r.record(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return r, nil
}

func (r *run) done() bool { return r.steps >= r.outline.Total || r.failure != "" }

// record adds a point.
func (r *run) record() error {
	now, err := r.Freeze()
	if err != nil {
		return err
	}
	measured, err := r.Measure(now)
	if err != nil {
		return err
	}
	p := point{X: r.steps}
	for _, m := range r.file.Measures {
		y, ok := measured[m.Key]
		if !ok {
			return fmt.Errorf("the experiment %q has no measure %q", r.file.Experiment, m.Key)
		}
		p.Y = append(p.Y, float32(y))
	}
	for key, y := range measured {
		r.curve[key] = append(r.curve[key], y)
	}
	r.points = append(r.points, p)
	r.snapshots = append(r.snapshots, now)
	return nil
}

// advance takes the given steps, rounded up to a stride, unless its time or the run ends first.
func (r *run) advance(steps int64) (last *demo.Transition, err error) {
	stride, total := r.outline.Stride, r.outline.Total
	began, goal := time.Now(), r.steps+min(max(1, steps), total)
	for i := 1; r.steps < goal && !r.done() && err == nil; i++ {
		last, err = r.Step(r.steps+stride >= goal)
		r.steps += stride
		if err == nil && r.steps*r.file.Points/total > (r.steps-stride)*r.file.Points/total {
			err = r.record()
		}
		// Reading a browser's clock costs more than a step on a grid.
		if (stride > 1 || i%16 == 0) && time.Since(began) > slice {
			break
		}
	}
	if diverged, ok := errors.AsType[*agent.Diverged](err); ok {
		r.failure = fmt.Sprintf("Training diverged at step %s: %s grew past the largest number that the computer can hold. "+
			"Each update overshot, which made the next error larger still. Try a lower learning rate.", demo.Show(float64(diverged.Frame)), diverged.What)
		return nil, nil
	}
	return last, err
}

// snapshot returns that of a point or, without one, the present.
func (r *run) snapshot(index *int) (demo.Snapshot, error) {
	last := len(r.points) - 1
	switch {
	case index == nil && r.failure == "" && r.points[last].X < r.steps:
		return r.Freeze()
	case index == nil:
		return r.snapshots[last], nil
	case *index < 0 || *index > last:
		return nil, fmt.Errorf("the run has the snapshots 0 to %d, not %d", last, *index)
	}
	return r.snapshots[*index], nil
}

// progress takes the points that are new. Its hash covers the whole curve and all that has been learned.
func (r *run) progress(last *demo.Transition) (progress, error) {
	now, err := r.snapshot(nil)
	if err != nil {
		return progress{}, err
	}
	h := fnv.New64a()
	demo.Hash(h, []float64{float64(r.steps)})
	for _, p := range r.points {
		demo.Hash(h, p.Y)
	}
	now.Hash(h)
	p := progress{
		Steps: r.steps, Done: r.done(), Points: r.points[r.sent:], Hash: hex.EncodeToString(h.Sum(nil)), Last: last,
		Remarks: r.Remark(r.curve, r.done()), Failure: r.failure,
	}
	if r.failure != "" {
		p.Notice = ""
	}
	p.Figures, p.Marks = append([]demo.Figure{}, p.Figures...), append([]demo.Mark{}, p.Marks...) // never null
	r.sent = len(r.points)
	return p, nil
}
