package paper

import (
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/release"
)

// maxNamed is how many runs a caption names. The table of inputs names them all.
const maxNamed = 12

// caption follows the given sentences with what is needed to make the result of the given ID again.
func caption(m chart.Method, id string, sentences ...string) string {
	if strings.HasPrefix(id, "lab:") { // those rest on one experiment, and count its sessions themselves
		sentences = append(sentences, exclusions(m), m.Reduced, "Rollscope "+release.Version())
	} else {
		sentences = append(sentences, provenance(m, !strings.HasPrefix(id, "curves:") && !strings.HasPrefix(id, "sweep:") && id != "scores" && id != "runs")...)
	}
	var all []string
	for _, s := range sentences {
		s = plain.Line(s)
		if s == "" {
			continue
		}
		if !strings.ContainsAny(s[len(s)-1:], ".?!") {
			s += "."
		}
		all = append(all, s)
	}
	return strings.Join(all, " ")
}

// provenance says which runs a result rests on. Only a bootstrap has a seed.
func provenance(m chart.Method, bootstrapped bool) []string {
	used := fmt.Sprintf("Based on %d of %d runs", m.Runs, m.Total)
	if m.Runs == m.Total {
		used = "Based on " + count(m.Runs, "run")
	}
	if m.Filter != "" {
		used += fmt.Sprintf(" (filter “%s”)", m.Filter)
	}
	if m.Brushes != "" {
		used += " (" + m.Brushes + ")"
	}
	filtered := ""
	if m.Filtered > 0 {
		filtered = "The filter leaves out " + count(m.Filtered, "run")
	}
	var joined []string
	for _, parts := range m.Joined {
		joined = append(joined, strings.Join(parts, " + "))
	}
	if m.Runs == m.Total {
		used += ", with none excluded"
	}
	origin := "Rollscope " + release.Version()
	if m.Reps > 0 && bootstrapped {
		origin += fmt.Sprintf("; bootstrap seed %d", m.Seed)
	}
	if m.Digest != "" {
		origin += fmt.Sprintf("; SHA-256 of the inputs %.16s", m.Digest)
	}
	return []string{used, filtered, exclusions(m), listed("Unticked", m.Unticked), listed("Joined into one run each", joined), m.Reduced, origin}
}

func exclusions(m chart.Method) string {
	var names []string
	for _, e := range m.Excluded {
		if e.Reason != "" {
			e.Run += " (" + e.Reason + ")"
		}
		names = append(names, e.Run)
	}
	return listed("Excluded", names)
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
