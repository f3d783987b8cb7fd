package sharedtest

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Promised compares the lines of an interface with the file that records them. A line may be added to the file, but once
// released it is never changed or taken out, so nothing here rewrites it.
func Promised(t testing.TB, file string, lines []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	without := func(all, some []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(some, line) }), "\n")
	}
	if lost := without(recorded, lines); lost != "" {
		t.Errorf("these are promised in %s, and are gone or changed:\n%s", file, lost)
	}
	if added := without(lines, recorded); added != "" {
		t.Errorf("these are new; to promise them for good, add them to %s:\n%s", file, added)
	}
}
