package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Factor is one setting of a sweep.
type Factor struct {
	// Levels numbers each trial's value from 0, with no number left out. There are at least two.
	Levels []int
	// Ordered is set if the levels rise with a number, so that near ones should score alike.
	Ordered bool
}

const (
	mostWaves      = 8   // of one ordered factor
	mostCategories = 24  // terms of one unordered factor
	mostProducts   = 500 // terms of all pairs
	fewestForPairs = 16  // trials

	chains, burnIn, draws = 4, 50, 250
	// The prior of the noise's deviation is flat, but for adding this to the residuals' squares, which keeps it from vanishing.
	addedSquares = 0.1
)

// Importance returns the share of the scores' variance that each factor takes part in, alone or with one other: its total effect
// in a functional analysis of variance (Sobol, 2001), over the values that the trials took. It takes three trials or more, whose scores are not all equal.
//
// The score is modelled as noise plus a sum of terms: cosines of each factor's rank, which fit a peak as well as a slope on any
// scale, and products of two such. Each term is either absent or has a normal coefficient, and a Gibbs sampler draws from their
// posterior (Geweke, 1996). Terms are orthonormal where factors are independent, so a factor's variance is the sum of its
// coefficients' squares. The estimate is the posterior mean, with its central credible interval.
func Importance(factors []Factor, scores []float64) []Estimate {
	m := newModel(termsOf(factors), standardised(slices.Clone(scores)))
	shares := make([][]float64, len(factors))
	for chain := range uint64(chains) {
		m.restart(rand.New(rand.NewPCG(chain, 0)))
		for i := range burnIn + draws {
			m.step()
			if i < burnIn {
				continue
			}
			for factor, share := range m.shares(len(factors)) {
				shares[factor] = append(shares[factor], share)
			}
		}
	}
	estimates := make([]Estimate, len(factors))
	for i, drawn := range shares {
		mean := Average(drawn)
		estimates[i] = Estimate{mean, min(mean, Quantile(drawn, (1-Confidence)/2)), max(mean, Quantile(drawn, (1+Confidence)/2))}
	}
	return estimates
}

// A term is a function of one or two factors, with mean 0 and variance 1 over the trials.
type term struct {
	factors []int
	values  []float64 // in each trial
	// The prior: the chance that the term is present, and then the variance of its coefficient.
	chance, variance float64
}

func termsOf(factors []Factor) (terms []term) {
	waves := make([][][]float64, len(factors))
	for i, f := range factors {
		waves[i] = f.waves()
		for k, values := range waves[i] {
			order := 1.0
			if f.Ordered { // a slope or a single peak is likelier than a ripple
				order = max(1, float64(k))
			}
			terms = append(terms, term{[]int{i}, values, 0.35 / order, 0.3 / order})
		}
	}
	pairs := len(factors) * (len(factors) - 1) / 2
	if pairs == 0 || len(factors[0].Levels) < fewestForPairs {
		return terms
	}
	depth := min(4, int(math.Sqrt(mostProducts/float64(pairs))))
	for i := range factors {
		for j := range i {
			for k, a := range waves[i][:min(depth, len(waves[i]))] {
				for l, b := range waves[j][:min(depth, len(waves[j]))] {
					if product := standardised(floats.MulTo(make([]float64, len(a)), a, b)); product != nil {
						terms = append(terms, term{[]int{i, j}, product, 0.3 / float64(pairs*(k+1)*(l+1)), 0.2})
					}
				}
			}
		}
	}
	return terms
}

// waves returns cos(kπu) for k = 1, 2 and so on, made orthonormal, where u is the share of the trials below a level's middle.
// With one fewer than there are levels, they span every function of the factor.
func (f Factor) waves() (waves [][]float64) {
	n := float64(len(f.Levels))
	middles := make([]float64, slices.Max(f.Levels)+1)
	for _, level := range f.Levels {
		middles[level] += 1 / n
	}
	below := 0.0
	for level, share := range middles {
		middles[level], below = below+share/2, below+share
	}
	most := mostCategories
	if f.Ordered {
		most = min(mostWaves, max(2, len(f.Levels)/3))
	}
	for k := range min(most, len(middles)-1) {
		wave := make([]float64, len(f.Levels))
		for i, level := range f.Levels {
			wave[i] = math.Cos(float64(k+1) * math.Pi * middles[level])
		}
		for _, earlier := range waves {
			floats.AddScaled(wave, -floats.Dot(wave, earlier)/n, earlier)
		}
		if wave = standardised(wave); wave != nil {
			waves = append(waves, wave)
		}
	}
	return waves
}

// standardised gives the values a mean of 0 and a variance of 1. It returns nil if only rounding tells them apart.
func standardised(values []float64) []float64 {
	size := floats.Norm(values, math.Inf(1))
	for i := range values {
		values[i] /= size
	}
	mean := Average(values)
	deviation := math.Sqrt(squares(values, mean) / float64(len(values)))
	if !(deviation > 1e-12) {
		return nil
	}
	floats.AddConst(-mean, values)
	floats.Scale(1/deviation, values)
	return values
}

// A model is the state of the sampler. It keeps dot products in place of residuals, so a step's cost does not grow with the trials.
type model struct {
	terms        []term
	trials       float64
	random       *rand.Rand
	coefficients []float64
	noise        float64 // its variance
	// Each term's dot product with the scores, with the residuals, and with every term. The last is made when first needed.
	withScores, withResiduals []float64
	withTerms                 [][]float64
}

func newModel(terms []term, scores []float64) *model {
	m := &model{terms: terms, trials: float64(len(terms[0].values)), withTerms: make([][]float64, len(terms))}
	m.withScores = m.dotProducts(scores)
	return m
}

func (m *model) dotProducts(values []float64) []float64 {
	products := make([]float64, len(m.terms))
	for i, t := range m.terms {
		products[i] = floats.Dot(t.values, values)
	}
	return products
}

// restart begins a chain at which everything is noise.
func (m *model) restart(random *rand.Rand) {
	m.random, m.coefficients, m.noise = random, make([]float64, len(m.terms)), 1
	m.withResiduals = slices.Clone(m.withScores)
}

// step draws each coefficient given the others, and then the noise.
func (m *model) step() {
	for _, i := range m.random.Perm(len(m.terms)) {
		t, old := m.terms[i], m.coefficients[i]
		precision := m.trials/m.noise + 1/t.variance
		mean := (m.withResiduals[i] + old*m.trials) / m.noise / precision
		oddsAgainst := (1 - t.chance) / t.chance * math.Sqrt(t.variance*precision) * math.Exp(-mean*mean*precision/2)
		m.coefficients[i] = 0
		if m.random.Float64()*(1+oddsAgainst) < 1 {
			m.coefficients[i] = mean + m.random.NormFloat64()/math.Sqrt(precision)
		}
		if m.coefficients[i] == old {
			continue
		}
		if m.withTerms[i] == nil {
			m.withTerms[i] = m.dotProducts(t.values)
		}
		floats.AddScaled(m.withResiduals, old-m.coefficients[i], m.withTerms[i])
	}
	residualSquares := m.trials - floats.Dot(m.coefficients, m.withScores) - floats.Dot(m.coefficients, m.withResiduals)
	m.noise = (residualSquares + addedSquares) / distuv.ChiSquared{K: m.trials - 2, Src: m.random}.Rand()
}

// shares returns each factor's share of the variance, in the present draw.
func (m *model) shares(factors int) []float64 {
	shares, total := make([]float64, factors), m.noise+floats.Dot(m.coefficients, m.coefficients)
	for i, c := range m.coefficients {
		for _, factor := range m.terms[i].factors {
			shares[factor] += c * c / total
		}
	}
	return shares
}
