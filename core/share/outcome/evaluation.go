package outcome

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/rollout"
)

// maxRows bounds the metrics and the bins that a reader's page is asked to draw.
const maxRows = 1000

// An Evaluation is the result of one policy, without its episodes one by one.
type Evaluation struct {
	Policy    string           `json:"policy"`
	Settings  rollout.Settings `json:"settings"`
	InBrowser bool             `json:"in_browser,omitempty"`
	Motions   []string         `json:"motions,omitempty"` // that it followed; older links name only those that stood in for its own
	Result    rollout.Result   `json:"result"`
}

// Pack returns the payload.
func (e Evaluation) Pack() ([]byte, error) {
	e.Policy, e.Motions = unrooted(e.Policy)[0], unrooted(e.Motions...)
	e.Settings.PerEpisode, e.Settings.Record = false, false
	e.Result.States, e.Result.Latents = nil, nil
	return write(e, nil)
}

// OpenEvaluation reads and checks a payload.
func OpenEvaluation(payload []byte) (*Evaluation, error) {
	var e Evaluation
	if _, err := read(payload, &e); err != nil {
		return nil, err
	}
	r := e.Result
	edges, counts := r.Histogram.Edges, r.Histogram.Counts
	bins := len(counts)
	for _, response := range r.Robustness {
		bins += max(1, len(response.Bins))
	}
	switch {
	case r.Episodes < 1 || r.Steps < 0 || len(r.Metrics) == 0:
		return nil, errors.New("the shared evaluation has no episodes")
	case max(len(r.Metrics), bins, len(r.Notices)) > maxRows:
		return nil, fmt.Errorf("the shared evaluation is past the limit of %d metrics, bins or notices", maxRows)
	case len(counts) > 0 && (len(edges) != len(counts)+1 || !slices.IsSorted(edges) || slices.Min(counts) < 0):
		return nil, errors.New("the shared evaluation's histogram does not hold together")
	}
	e.Result.Robustness = slices.DeleteFunc(r.Robustness, func(r rollout.Response) bool { return len(r.Bins) == 0 })
	e.Result.Histogram = rollout.Histogram{Edges: append([]float64{}, edges...), Counts: append([]int64{}, counts...)} // never null
	return &e, nil
}
