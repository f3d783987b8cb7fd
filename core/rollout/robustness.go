package rollout

import (
	"math"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
)

// factorBins is the number of equal parts into which a factor's range is divided.
const factorBins = 5

// Response is the return against one factor, over all the values of the others.
type Response struct {
	Factor string `json:"factor"`
	Bins   []Bin  `json:"bins"`
}

// Bin sums up the episodes that drew a factor from Low to High. Its figures are NaN where it has too few.
type Bin struct {
	Low           float64       `json:"low"`
	High          float64       `json:"high"`
	Episodes      int64         `json:"episodes"`
	MeanReturn    jsonnum.Float `json:"mean_return"`
	StandardError jsonnum.Float `json:"standard_error"`
}

// robustness sorts returns by each factor of their episodes.
type robustness struct {
	factors []envs.Factor
	returns []moments // by factor and bin
}

func newRobustness(factors []envs.Factor) robustness {
	return robustness{factors, make([]moments, factorBins*len(factors))}
}

func (r *robustness) add(returns []float32, drawn func(factor int) []float32) {
	for i, factor := range r.factors {
		if factor.Low == factor.High {
			continue
		}
		var sorted [factorBins][]float32
		for episode, x := range drawn(i) {
			bin := int((float64(x) - factor.Low) / (factor.High - factor.Low) * factorBins)
			bin = min(max(bin, 0), factorBins-1)
			sorted[bin] = append(sorted[bin], returns[episode])
		}
		for bin, values := range sorted {
			r.returns[i*factorBins+bin].add(values)
		}
	}
}

func (r *robustness) merge(other *robustness) {
	for i := range other.returns {
		r.returns[i].merge(&other.returns[i])
	}
}

// responses leaves out a factor whose range is one value.
func (r *robustness) responses() (all []Response) {
	for i, factor := range r.factors {
		if factor.Low == factor.High {
			continue
		}
		edge := func(bin int) float64 {
			return (float64(factor.Low*float64(factorBins-bin)) + float64(factor.High*float64(bin))) / factorBins
		}
		response := Response{Factor: factor.Name}
		for bin := range factorBins {
			m, mean, standardError := &r.returns[i*factorBins+bin], math.NaN(), math.NaN()
			if m.n > 0 {
				mean, standardError = m.mean(), m.std()/math.Sqrt(float64(m.n-1))
			}
			response.Bins = append(response.Bins, Bin{edge(bin), edge(bin + 1), m.n, jsonnum.Float(mean), jsonnum.Float(standardError)})
		}
		all = append(all, response)
	}
	return all
}
