package paper

import (
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/internal/core/chart"
	"github.com/rollscope/rollscope/internal/plain"
	"github.com/rollscope/rollscope/internal/release"
)

// maxNamed is how many runs a caption names. The table of inputs names them all.
const maxNamed = 12

// caption follows the given sentences with what is needed to make the result of the given ID again.
func caption(m chart.Method, id string, sentences ...string) string {
	if strings.HasPrefix(id, "lab:") { // those take every session of an experiment, whichever runs are chosen
		sentences = append(sentences, m.Reduced, "Rollscope "+release.Version())
	} else {
		sentences = append(sentences, provenance(m)...)
	}
	var all []string
	for _, s := range sentences {
		if s = plain.Line(s); s == "" {
			continue
		}
		if !strings.ContainsAny(s[len(s)-1:], ".?!") {
			s += "."
		}
		all = append(all, s)
	}
	return strings.Join(all, " ")
}

func provenance(m chart.Method) []string {
	used := fmt.Sprintf("Based on %d of %d runs", m.Runs, m.Total)
	if m.Runs == m.Total {
		used = "Based on " + count(m.Runs, "run")
	}
	if m.Filter != "" {
		used += fmt.Sprintf(" (filter “%s”)", m.Filter)
	}
	var excluded, joined []string
	for _, e := range m.Excluded {
		if e.Reason != "" {
			e.Run += " (" + e.Reason + ")"
		}
		excluded = append(excluded, e.Run)
	}
	for _, parts := range m.Joined {
		joined = append(joined, strings.Join(parts, " + "))
	}
	if excluded == nil {
		used += ", with none excluded"
	}
	origin := "Rollscope " + release.Version()
	if m.Reps > 0 {
		origin += fmt.Sprintf("; bootstrap seed %d", m.Seed)
	}
	if m.Digest != "" {
		origin += fmt.Sprintf("; SHA-256 of the inputs %.16s", m.Digest)
	}
	return []string{used, listed("Excluded", excluded), listed("Joined into one run each", joined), m.Reduced, origin}
}

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}

func listed(heading string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	text := heading + ": " + strings.Join(names[:min(len(names), maxNamed)], "; ")
	if len(names) > maxNamed {
		text += fmt.Sprintf("; and %d more, listed in %s", len(names)-maxNamed, inputsName)
	}
	return text
}
