package exchange

import (
	"encoding/base64"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/pickle"
)

// evidence is what a model shows of the observations that it was trained on.
type evidence int

const (
	nothing evidence = iota
	normalised
	unnormalised
)

// evidence reads a model's last observations. An on-policy algorithm keeps a raw one only under VecNormalize. An off-policy one
// always does: under VecNormalize it is the one that was seen, and otherwise the one before.
func (m *sb3Model) evidence(e *envs.Environment) evidence {
	if m.Lambda != nil && m.RawObservation != nil {
		return normalised
	}
	if m.Lambda != nil && m.Observation != nil {
		return unnormalised
	}
	seen, seenWidth := m.Observation.array()
	raw, rawWidth := m.RawObservation.array()
	if len(seen) < e.Observations || len(raw) != len(seen) {
		return nothing
	}
	if seenWidth != rawWidth { // VecNormalize gives float32, and MuJoCo float64
		return normalised
	}
	if slices.Equal(seen, raw) { // only rewards were normalised
		return unnormalised
	}
	low, high := m.Observations.numbers("low"), m.Observations.numbers("high")
	bounded := len(low) == e.Observations && len(high) == e.Observations
	if bounded && outside(seen, low, high) && !outside(raw, low, high) {
		return normalised
	}
	if follows, known := e.CanFollow(raw[:e.Observations], seen[:e.Observations]); known {
		return normalisedUnless(follows)
	}
	for i := 0; bounded && i+1 < e.Observations; i++ {
		if [4]float64{low[i], low[i+1], high[i], high[i+1]} == [4]float64{-1, -1, 1, 1} && isCosineAndSine(raw[i], raw[i+1]) {
			return normalisedUnless(isCosineAndSine(seen[i], seen[i+1]))
		}
	}
	return nothing
}

func normalisedUnless(plausible bool) evidence {
	if plausible {
		return unnormalised
	}
	return normalised
}

// outside reports whether any of a batch of observations is out of bounds.
func outside(batch []float32, low, high []float64) bool {
	for i, x := range convert[float64](batch) {
		if j := i % len(low); !near(max(low[j], min(high[j], x)), x) {
			return true
		}
	}
	return false
}

func isCosineAndSine(a, b float32) bool { return near(math.Hypot(float64(a), float64(b)), 1) }

// array reads the NumPy array that the fields describe, and gives the bytes that each of its numbers took.
func (f fields) array() (values []float32, width int) {
	pickled, _ := base64.StdEncoding.DecodeString(f.text(":serialized:")) // what is damaged shows nothing
	value, _ := pickle.Decode(pickled)
	return array(value)
}
