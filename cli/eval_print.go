package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/rollout"
)

// shown is how many policies are listed outside the main table.
const shown = 10

func (e *evalCommand) report(c console, output evalOutput) error {
	var saving error
	if e.Out != "" {
		saving = writeCurves(e.Out, output.Results)
	}
	if e.JSON {
		return errors.Join(c.printJSON(output), saving)
	}
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	columns := headlines(output.Results)
	for _, h := range columns {
		fmt.Fprint(w, h.Heading, "\t")
	}
	fmt.Fprintln(w, "mean return\t± error\tstd\tmean length\tepisodes\tpolicy")
	for _, r := range output.Results {
		std, episodes := r.metric("episode_reward_std"), fmt.Sprint(r.Episodes)
		if r.Partial {
			episodes += " (partial)"
		}
		for _, h := range columns {
			fmt.Fprint(w, r.cell(h), "\t")
		}
		fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\t%.1f\t%s\t%s\n",
			r.metric("episode_reward"), std/math.Sqrt(float64(max(1, r.Episodes-1))), std, r.metric("avg_episode_length"), episodes, plain.Visible(r.Policy))
	}
	err := errors.Join(w.Flush(), printRobustness(c.out, output.Results))
	if output.Verdict != nil {
		printVerdict(c.out, output.Verdict, output.Results)
	}
	fmt.Fprintf(c.out, "\n%d steps in %.3g s (%s a second) on %s: %s\n",
		output.totals.Steps, output.totals.Seconds, rate(float64(output.totals.Steps)/output.totals.Seconds), plain.Visible(output.Backend), plain.Visible(output.Device))
	if v := output.Video; v != nil {
		fmt.Fprintf(c.out, "%s shows episode %d of %s, with a return of %.2f.\n", plain.Visible(v.File), v.Episode, plain.Visible(v.Policy), float64(v.Return))
	}
	for _, r := range output.Results {
		if r.Returns != nil {
			fmt.Fprintf(c.out, "\nReturns of %s, from episode 0:\n%s\n", plain.Visible(r.Policy), strings.Trim(fmt.Sprint(r.Returns), "[]"))
		}
	}
	return errors.Join(err, saving)
}

func rate(perSecond float64) string {
	if perSecond < 1e5 {
		return fmt.Sprintf("%.0f", perSecond)
	}
	return fmt.Sprintf("%.3g million", perSecond/1e6)
}

func (r evalResult) cell(h envs.Headline) string {
	switch value, ok := r.headline(h); {
	case !ok:
		return ""
	case h.Unit == "%":
		return fmt.Sprintf("%.1f%%", 100*value)
	default:
		return fmt.Sprintf("%.3f %s", value, h.Unit)
	}
}

// printRobustness prints the best policies' returns against each factor. Policies with the same range share a table.
func printRobustness(out io.Writer, results []evalResult) error {
	var headings []string
	rows := map[string]string{}
	for _, r := range results[:min(shown, len(results))] {
		for _, response := range r.Robustness {
			heading, row := fmt.Sprintf("\nMean return against %s\n", plain.Visible(response.Factor)), ""
			for _, bin := range response.Bins {
				heading += fmt.Sprintf("%.4g to %.4g\t", bin.Low, bin.High)
				row += binCell(bin) + "\t"
			}
			if rows[heading] == "" {
				headings = append(headings, heading)
			}
			rows[heading] += row + plain.Visible(r.Policy) + "\n"
		}
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, heading := range headings {
		fmt.Fprint(w, heading, "policy\n", rows[heading])
	}
	return w.Flush()
}

func binCell(bin rollout.Bin) string {
	switch bin.Episodes {
	case 0:
		return "-"
	case 1:
		return fmt.Sprintf("%.1f", float64(bin.MeanReturn))
	}
	return fmt.Sprintf("%.1f ± %.1f", float64(bin.MeanReturn), float64(bin.StandardError))
}

func printVerdict(w io.Writer, v *evalVerdict, results []evalResult) {
	fmt.Fprintf(w, "\nWinner: %s\n", plain.Visible(v.Winner))
	score := "mean return %.2f ± %.2f"
	for _, h := range envs.HeadlinesOf(results[0].Env) {
		if h.Metric == envs.ScoreOf(results[0].Env).Metric {
			score = h.Heading + " %.4f ± %.4f " + h.Unit
		}
	}
	fmt.Fprintf(w, "On %d fresh episodes (--seed %d): "+score+"\n", v.Fresh.Episodes, v.Fresh.Seed, float64(v.Fresh.Score), float64(v.Fresh.StandardError))
	if tied := v.Indistinguishable; len(tied) == 0 {
		fmt.Fprintf(w, "Every other policy is worse, with %g%% confidence.\n", 100*v.Confidence)
	} else {
		fmt.Fprintf(w, "Not distinguishable from it, with %g%% confidence:\n", 100*v.Confidence)
		for _, name := range tied[:min(shown, len(tied))] {
			fmt.Fprintf(w, "  %s\n", plain.Visible(name))
		}
		if len(tied) > shown {
			fmt.Fprintf(w, "  and %d more, which --json lists\n", len(tied)-shown)
		}
	}
	if v.Undecided > 0 {
		fmt.Fprintf(w, "The race dropped %d of these to bound its cost. Without --race, all play every episode.\n", v.Undecided)
	}
	if v.Race {
		fmt.Fprintf(w, "The race played %d episodes, %.1f%% of the whole budget.\n",
			v.EpisodesPlayed, 100*float64(v.EpisodesPlayed)/float64(len(results))/float64(v.Fresh.Episodes))
	}
}
