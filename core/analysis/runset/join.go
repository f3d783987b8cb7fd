package runset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/memo"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
)

// join replaces the parts of each joined run by one run.
func (a *arranger) join() {
	if len(a.view.Joined) == 0 {
		return
	}
	all := slices.Concat(a.runs, a.withoutReturn)
	names, wholes := NewNameIndex(collect.Map(all, NameOf)), map[*Run]*Run{}
	for _, listed := range a.view.Joined {
		var parts []*Run
		for _, i := range names.All(listed) {
			if _, taken := wholes[all[i]]; !taken && !slices.Contains(parts, all[i]) {
				parts = append(parts, all[i])
			}
		}
		if len(parts) < len(listed) {
			a.Warn("", 0, "the view joins %s, but only %d of them are among the runs", phrase.Some(listed), len(parts))
		}
		if len(parts) < 2 {
			continue
		}
		for _, part := range parts {
			wholes[part] = nil
		}
		wholes[parts[0]] = joinRuns(parts)
	}
	a.runs, a.withoutReturn = nil, nil
	for _, run := range all {
		if whole, joined := wholes[run]; joined {
			run = whole
		}
		if run != nil && run.Candidates == nil {
			a.withoutReturn = append(a.withoutReturn, run)
		} else if run != nil {
			a.runs = append(a.runs, run)
		}
	}
}

// joinRuns has a curve for each role that any part has.
func joinRuns(parts []*Run) *Run {
	whole := *parts[0]
	whole.Parts, whole.Candidates, whole.Series = parts, nil, nil
	for _, part := range parts {
		for i, c := range part.Candidates {
			if slices.ContainsFunc(whole.Candidates, c.IsLike) {
				continue
			}
			joined := *curve.Join(collect.Map(parts, func(run *Run) *curve.Curve { return cmp.Or(collect.Filter(run.Candidates, c.IsLike)...) }))
			joined.Summary.File = part.Series[i].File
			whole.Candidates = append(whole.Candidates, &joined)
			whole.Series = append(whole.Series, joined.Summary)
		}
	}
	return &whole
}

// joinable finds chains of runs of one algorithm, task and seed in which each starts late, and about where the last one ends.
func joinable(runs []*Run) [][]string {
	chains := [][]string{}
	seeds, ofSeed := collect.By(collect.Filter(runs, func(run *Run) bool {
		return run.Returns != nil && !run.Returns.IsEmpty() && !run.Returns.Sheet.Final && run.Parts == nil
	}), func(run *Run) string {
		return fmt.Sprintf("%s\x00%s\x00%s", run.Algorithm, run.Task, memo.Key(run.Seed))
	})
	for _, seed := range seeds {
		chosen := ofSeed[seed]
		slices.SortStableFunc(chosen, func(a, b *Run) int { return cmp.Compare(a.Returns.Points.First(), b.Returns.Points.First()) })
		var open [][]*Run
		for _, run := range chosen {
			best, closest := -1, -1
			for i, chain := range open {
				if last := chain[len(chain)-1]; run.continues(last) && likeness(run, last) > closest {
					best, closest = i, likeness(run, last)
				}
			}
			if best < 0 {
				open = append(open, []*Run{run})
			} else {
				open[best] = append(open[best], run)
			}
		}
		for _, chain := range open {
			if len(chain) > 1 {
				chains = append(chains, collect.Map(chain, NameOf))
			}
		}
	}
	return chains
}

// continues reports whether a run starts in the second half of another, or just after its end, and goes further.
func (run *Run) continues(earlier *Run) bool {
	a, b := earlier.Returns.Points, run.Returns.Points
	length := a.Last() - a.First()
	return run.Returns.IsLike(earlier.Returns) && (run.Seed != nil || run.Group == earlier.Group) && length > 0 && b.Last() > a.Last() &&
		b.First() > a.First()+length/2 && b.First() <= a.Last()+max(length/20, 2*length/float64(len(a.X)-1))
}

// likeness is highest for runs of one group, and then for those whose names start alike.
func likeness(a, b *Run) (n int) {
	for n < min(len(a.Name), len(b.Name)) && a.Name[n] == b.Name[n] {
		n++
	}
	if a.Group == b.Group {
		n += 1 << 20
	}
	return n
}
