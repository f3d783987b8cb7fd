package release

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

func read(name string) string { return string(must(os.ReadFile(filepath.Join(sharedtest.Root, name)))) }

var (
	code      = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
	fenced    = regexp.MustCompile("(?s)```.*?```")
	link      = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
	// A path is known by its first folder. It may have * or <a placeholder> in it.
	namedPath   = regexp.MustCompile("[\\s`](?:\\./)?((?:\\.ci|\\.github|bench|cli|cmd|core|docs|examples|gpu-bridge|internal|wasm|web)/[\\w./*<>-]*)")
	placeholder = regexp.MustCompile(`<[^>]*>|\.\.\.`)
)

// anchors are those that GitHub gives a page's headings.
func anchors(page string) (slugs []string) {
	for _, match := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(read(page), ""), -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

func TestTheManualsLinksAndPathsExist(t *testing.T) {
	for _, page := range sharedtest.Manual(t) {
		text := read(page)
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if strings.Contains(match[1], ":") {
				continue
			}
			target := page
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(sharedtest.Root, target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if match[2] != "" && !slices.Contains(anchors(target), match[2]) {
				t.Errorf("%s links to #%s, and %s has no such heading", page, match[2], target)
			}
		}
		for _, match := range namedPath.FindAllStringSubmatch(strings.Join(code.FindAllString(text, -1), " "), -1) {
			pattern := placeholder.ReplaceAllString(match[1], "*")
			if found := must(filepath.Glob(filepath.Join(sharedtest.Root, pattern))); found == nil && !strings.Contains(pattern, "/.cache") {
				t.Errorf("%s names %s, which is not there", page, match[1])
			}
		}
	}
}

func TestTheREADMELinksToEveryPage(t *testing.T) {
	for _, page := range sharedtest.Manual(t) {
		if page != "README.md" && !strings.Contains(read("README.md"), "]("+page+")") {
			t.Errorf("its table lacks %s", page)
		}
	}
}

func TestEachFileOfLongTestsExists(t *testing.T) {
	for line := range strings.Lines(read(".ci/long-tests")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && must(filepath.Glob(filepath.Join(sharedtest.Root, line))) == nil {
			t.Errorf(".ci/long-tests names %s, which is not there", line)
		}
	}
}
