package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/policy"
)

// Trainee is what a session steps, logs and evaluates: a *Body or an *APG.
type Trainee interface {
	Step() error
	Frames() int64
	Report() Status // may wait for the back end
	Due(period int64) bool
	Policy() (*policy.Policy, error)
}

// Status is what a body's log shows. What does not apply, or is not known yet, is NaN.
type Status struct {
	Frames, Episodes, Updates int64
	BlewUp                    int64   // episodes that were ended because the simulation became unstable
	Steps                     int64   // of the first instance's current episode
	Return                    float64 // of the last episode or, with several instances, the mean of the last 100

	Loss, Rate, GradientNorm, Entropy   float64
	Explore, EntropyWeight, Clip, Alpha float64
	// The metrics that a log has columns for, as means over steps.
	PoseError, Drift, Fall, Divergence, Replay float64
}

// NewStatus is the status before any step.
func NewStatus() (s Status) {
	for _, value := range s.numbers() {
		*value = math.NaN()
	}
	return s
}

func (s *Status) numbers() map[string]*float64 {
	return map[string]*float64{
		"return": &s.Return, "loss": &s.Loss, "rate": &s.Rate, "gradient_norm": &s.GradientNorm, "entropy": &s.Entropy,
		"explore": &s.Explore, "entropy_weight": &s.EntropyWeight, "clip": &s.Clip, "alpha": &s.Alpha,
		"pose_error": &s.PoseError, "drift": &s.Drift, "fall": &s.Fall, "divergence": &s.Divergence, "replay": &s.Replay,
	}
}

// SetMetric enters one of an environment's or a policy's metrics, if a log shows it.
func (s *Status) SetMetric(name string, value float64) {
	switch name {
	case "pose_error":
		s.PoseError = value
	case "root_drift":
		s.Drift = value
	case "fall":
		s.Fall = value
	case "kl_div":
		s.Divergence = value
	}
}

func (s *Status) archive(ar archive.Archive) {
	archive.Optional(ar, "blew_up", &s.BlewUp)
	for name, count := range map[string]*int64{"frames": &s.Frames, "episodes": &s.Episodes, "updates": &s.Updates, "steps": &s.Steps} {
		archive.Value(ar, name, count)
	}
	for name, value := range s.numbers() {
		archive.Value(ar, name, value)
	}
}
