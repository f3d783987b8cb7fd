package rollout

import (
	"cmp"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/jsonnum"
)

const (
	// maxBlocks bounds the memory of a paired test. With so many, Student's t is nearly the normal distribution, so little power is lost.
	maxBlocks = 256
	// medianOf is how many of the first episodes the median one is picked from.
	medianOf = 10_000
)

// Scored is an episode's number and outcome. Its score is the one that ranks its environment's policies.
type Scored struct {
	Episode uint32        `json:"episode"`
	Score   jsonnum.Float `json:"score"`
	Return  jsonnum.Float `json:"return"`
}

// Notable names the episodes that are worth a replay. Of equals the first is named, and NaN is the worst of scores.
type Notable struct {
	Worst  Scored `json:"worst"`
	Median Scored `json:"median"` // of the first 10,000; the worse of the middle two
	Best   Scored `json:"best"`
}

// ranking holds what it takes to compare a range of episodes with each other, and with another policy's.
type ranking struct {
	first, next, total int64   // the range, and the episodes of the whole evaluation
	sign               float64 // −1 where a lower score is better

	blocks           []moments // from the one that holds first
	worst, best      Scored
	scores, returned []float32 // of the episodes below medianOf; returned only where it differs
}

func (r *ranking) compare(a, b Scored) int {
	return cmp.Compare(r.sign*float64(a.Score), r.sign*float64(b.Score))
}

// Block b starts at episode ⌊total·b/blocks⌋.
func (r *ranking) edge(block int64) int64 { return r.total * block / min(r.total, maxBlocks) }
func (r *ranking) block(episode int64) int64 {
	return ((episode+1)*min(r.total, maxBlocks) - 1) / r.total
}

// sumOf returns the sum of a block, which is the last one or the next.
func (r *ranking) sumOf(block int64) *moments {
	at := int(block - r.block(r.first))
	if at == len(r.blocks) {
		r.blocks = append(r.blocks, moments{})
	}
	return &r.blocks[at]
}

func (r *ranking) consider(s Scored, first bool) {
	if first || r.compare(s, r.worst) < 0 {
		r.worst = s
	}
	if first || r.compare(s, r.best) > 0 {
		r.best = s
	}
}

// add takes the next episodes. differ says whether their scores are other than their returns.
func (r *ranking) add(scores, returns []float32, differ bool) {
	for i, score := range scores {
		r.consider(Scored{uint32(r.next) + uint32(i), jsonnum.Float(score), jsonnum.Float(returns[i])}, i == 0 && r.next == r.first)
	}
	early := max(0, min(int64(len(scores)), medianOf-r.next))
	if r.scores = append(r.scores, scores[:early]...); differ {
		r.returned = append(r.returned, returns[:early]...)
	}
	for len(scores) > 0 {
		block := r.block(r.next)
		n := min(int64(len(scores)), r.edge(block+1)-r.next)
		r.sumOf(block).add(scores[:n])
		scores, r.next = scores[n:], r.next+n
	}
}

func (r *ranking) merge(next *ranking) {
	if next.next == next.first {
		return
	}
	r.consider(next.worst, r.next == r.first)
	r.consider(next.best, false)
	for i := range next.blocks {
		r.sumOf(next.block(next.first) + int64(i)).merge(&next.blocks[i])
	}
	r.scores, r.returned, r.next = append(r.scores, next.scores...), append(r.returned, next.returned...), next.next
}

// sums gives the sum of each block, or nil unless the range is the whole evaluation.
func (r *ranking) sums() (sums []float64) {
	if r.first == 0 && r.next == r.total {
		for i := range r.blocks {
			sum, _ := r.blocks[i].sum.Float64()
			sums = append(sums, math.Ldexp(sum, leastExponent)+r.blocks[i].special)
		}
	}
	return sums
}

func (r *ranking) notable() *Notable {
	if r.first != 0 {
		return nil
	}
	ordered := slices.Clone(r.scores)
	for i := range ordered {
		ordered[i] *= float32(r.sign)
	}
	slices.Sort(ordered)
	middle := ordered[(len(ordered)-1)/2] * float32(r.sign)
	at := slices.IndexFunc(r.scores, func(score float32) bool { return cmp.Compare(score, middle) == 0 })
	median := Scored{uint32(at), jsonnum.Float(middle), jsonnum.Float(middle)}
	if len(r.returned) > 0 {
		median.Return = jsonnum.Float(r.returned[at])
	}
	return &Notable{r.worst, median, r.best}
}
