package paper

import (
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/internal/plain"
)

const (
	module = "github.com/rollscope/rollscope"
	// maxNamed is how many runs a caption names. The table of inputs names them all.
	maxNamed = 12
)

// caption follows the given sentences with the runs that were used, and what is needed to make the result again.
func caption(document *chart.Document, sentences ...string) string {
	m := document.Method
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
	origin := "Rollscope " + version()
	if m.Reps > 0 {
		origin += fmt.Sprintf("; bootstrap seed %d", m.Seed)
	}
	if m.Digest != "" {
		origin += fmt.Sprintf("; SHA-256 of the inputs %.16s", m.Digest)
	}

	var all []string
	for _, s := range append(sentences, used, listed("Excluded", excluded), listed("Joined into one run each", joined), m.Reduced, origin) {
		if s = plain.Line(s); s != "" && !strings.ContainsAny(s[len(s)-1:], ".?!") {
			s += "."
		}
		if s != "" {
			all = append(all, s)
		}
	}
	return strings.Join(all, " ")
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

var pseudoVersion = regexp.MustCompile(`^.*\d{14}-([0-9a-f]{12})`)

// version is the release that Go stamped on the program or, between releases, the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && strings.HasPrefix(m.Version, "v") {
				return pseudoVersion.ReplaceAllString(m.Version, "commit $1")
			}
		}
	}
	return "(development build)"
}
