package deep

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

func (c *classic) Remark(curve demo.Curve, done bool) demo.Remarks {
	if c.episodes > 0 {
		return judgeCheckpoints(curve["score"], curve["fresh"])
	}
	returns, status := curve["return"], c.learner.Status()
	remarks := demo.Remarks{Figures: []demo.Figure{
		{Label: "Test return", Text: demo.Show(returns[len(returns)-1])},
		{Label: "Training episodes", Text: demo.Show(float64(status.Episodes))},
		{Label: "Updates", Text: demo.Show(float64(status.Updates))},
	}}
	if c.goal != "" {
		remarks.Figures = append(remarks.Figures, demo.Figure{Label: "Reached the goal", Text: demo.Show(float64(c.learner.Body.Probe.Terminations))})
	}
	if cut := varianceCut(curve); demo.Finite(cut) {
		remarks.Figures = append(remarks.Figures, demo.Figure{Label: "A baseline divides the variance by", Text: fmt.Sprintf("%.1f", cut)})
	}
	remarks.Notice = c.diagnose(curve, done)
	return remarks
}

// varianceCut is the ratio of the gradient's mean variances without and with a baseline, or NaN if they have not been measured.
func varianceCut(curve demo.Curve) float64 {
	var without, with float64
	for i, variance := range curve["variance"] {
		if demo.Finite(variance) {
			without, with = without+variance, with+curve["baseline_variance"][i]
		}
	}
	return without / with
}

// diagnose explains a curve that has gone wrong while its numbers are still finite.
func (c *classic) diagnose(curve demo.Curve, done bool) string {
	returns, values := curve["return"], curve["value"]
	now, best, value := returns[len(returns)-1], slices.Max(returns), values[len(values)-1]
	// No reward in an environment with discrete actions is larger than 1 in size.
	if bound := 1 / (1 - c.learner.Body.Gamma()); c.inspector.kind == demo.Value && max(value, -value) > 1.5*bound {
		return fmt.Sprintf("The values have run away: the start is rated %s, and no true value is beyond ±%s. "+
			"The network's targets are made of its own estimates, so each error feeds the next.", demo.Show(value), demo.Show(bound))
	}
	switch episodes, gain := c.learner.Status().Episodes, best-returns[0]; {
	case c.goal != "" && c.learner.Body.Probe.Terminations == 0 && episodes >= 50:
		return fmt.Sprintf("Not one of %s episodes has reached the goal. All have had the same return, so nothing tells a good action "+
			"from a bad one, and the curve stays flat.", demo.Show(float64(episodes)))
	case gain > max(50, returns[0]) && best-now > gain*2/3:
		return fmt.Sprintf("The return has fallen from %s to %s. An update can undo what earlier ones achieved, and the worse policy "+
			"then gathers the experience for the next. Use the slider to see the policy before the fall.", demo.Show(best), demo.Show(now))
	case done && gain < 10:
		return "The agent is hardly better than when it began. Its updates may be too small to get anywhere, or so large that it " +
			"committed to a poor policy at once and stopped exploring."
	}
	return ""
}

// judgeCheckpoints picks as the lab's snapshot modes do: the highest score, and the earliest of a tie.
func judgeCheckpoints(scores, fresh []float64) demo.Remarks {
	best, last := slices.Index(scores, slices.Max(scores)), len(scores)-1
	return demo.Remarks{
		Marks: []demo.Mark{{Point: best, Label: "best"}, {Point: last, Label: "last"}},
		Figures: []demo.Figure{
			{Label: "Best checkpoint's score", Text: demo.Show(scores[best])},
			{Label: "The same on fresh episodes", Text: demo.Show(fresh[best])},
			{Label: "Last checkpoint on fresh episodes", Text: demo.Show(fresh[last])},
		},
	}
}
