package logs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// fewestRepeated is how many values of x show that rows go through them again on purpose.
const fewestRepeated = 3

// findRepeats numbers the runs that are stacked with no column to tell them apart. Each goes through exactly the x of the longest, or
// stops early, and at least two go through all. A run whose counter merely restarted does not. It returns nil if there are none.
func (t *longTable) findRepeats(x *table.Column) *category {
	if x == nil || t.Headerless || slices.IsSorted(x.Values()) {
		return nil
	}
	parts := t.runs.by(t.metric)
	passes := make([][][]float64, len(parts.first)) // of each part
	repeats := &category{labels: []string{""}, codes: make([]int32, t.Rows)}
	for i, step := range x.Values() {
		row := x.Row(i)
		own := &passes[parts.of[row]]
		if n := len(*own); n == 0 || step < (*own)[n-1][len((*own)[n-1])-1] {
			*own = append(*own, nil)
		}
		last := len(*own) - 1
		(*own)[last], repeats.codes[row] = append((*own)[last], step), int32(last+1)
	}
	stacked := make([]bool, len(passes))
	for i, own := range passes {
		for stacked[i] = areRepeats(own); stacked[i] && len(repeats.labels) <= len(own); {
			repeats.labels = append(repeats.labels, "#"+strconv.Itoa(len(repeats.labels)))
		}
	}
	if !slices.Contains(stacked, true) {
		return nil
	}
	latest := slices.Repeat([]int32{1}, len(passes))
	for row, part := range parts.of {
		latest[part] = max(latest[part], repeats.codes[row]) // for a row with no x
		if repeats.codes[row] = latest[part]; !stacked[part] {
			repeats.codes[row] = 0
		}
	}
	return repeats
}

// isOnlyRepeat reports whether nothing but its number tells a run from the others in its file, so that it has the file's name and seed.
func (p part) isOnlyRepeat() bool { return p.repeats != "" && strings.HasPrefix(p.name, "#") }

func areRepeats(passes [][]float64) bool {
	if len(passes) < 2 {
		return false
	}
	longest, whole := slices.MaxFunc(passes, func(a, b []float64) int { return len(a) - len(b) }), 0
	for _, pass := range passes {
		if !follows(pass, longest) {
			return false
		}
		if len(pass) == len(longest) {
			whole++
		}
	}
	return whole > 1 && len(longest) >= fewestRepeated
}

// follows reports whether a pass goes through the start of the longest, but for one row that may have been lost.
func follows(pass, longest []float64) bool {
	same := 0
	for same < len(pass) && pass[same] == longest[same] {
		same++
	}
	return same == len(pass) || len(pass) < len(longest) && slices.Equal(pass[same:], longest[same+1:len(pass)+1])
}
