package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/share"
)

// The limits of a class.
const (
	maxRuns   = 1000
	maxPasted = 4_000_000 // bytes
	// maxBreaks is how many times a mail program may have broken one link.
	maxBreaks = 60
)

const noRun = "this is the link of a lesson, with no run in it: ask for the one that the student hands in"

// entry is a run among those of a class, or of a comparison.
type entry struct {
	Setup setup `json:"setup"`
	submission
	Line int `json:"line"`
	// SameAs names the first other student who handed in this very run.
	SameAs string `json:"sameAs,omitempty"`
	// Reproduced says whether training again gave the hash, once that has been tried.
	Reproduced *bool `json:"reproduced,omitempty"`
}

type problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type class struct {
	Runs     []entry   `json:"runs"`
	Problems []problem `json:"problems"`
}

var (
	// tidy undoes what programs do to a link: a mail filter wraps it in its own address, and a page lets it break anywhere.
	tidy = strings.NewReplacer("\r\n", "\n", "\r", "\n", "%23", "#", "\u200b", "", "\ufeff", "")
	// fragment finds a link's fragment after "#", or alone on its line.
	fragment = regexp.MustCompile(`#[\w/-]+|^\s*[\w-]{60,}\s*$`)
	// continuation finds what may be more of a broken link, also in a quoted mail.
	continuation = regexp.MustCompile(`^[>\s]*([\w-]+)`)
)

// gather reads the links in pasted text. A bad one never keeps the others out. All must be of the lesson that most are of.
func (c catalogue) gather(ask textRequest) (class, error) {
	if len(ask.Text) > maxPasted {
		return class{}, fmt.Errorf("the text is past the limit of %d MB", maxPasted/1_000_000)
	}
	found := class{Runs: []entry{}, Problems: []problem{}}
	complain := func(line int, message string) { found.Problems = append(found.Problems, problem{line, message}) }
	lines := strings.Split(tidy.Replace(ask.Text), "\n")
	for i := 0; i < len(lines); i++ {
		line := i + 1
		for _, at := range fragment.FindAllStringIndex(lines[i], -1) {
			text := lines[line-1][at[0]:at[1]]
			if before := lines[line-1][:at[0]]; len(text) < 16 && !strings.Contains(before[strings.LastIndexAny(before, " \t,;")+1:], "/") {
				continue // such as "group #3"
			}
			if _, err := c.find(text[1:]); err == nil {
				complain(line, noRun)
				continue
			}
			opened, more, err := c.mend(text, lines[line:])
			i += more
			switch {
			case err != nil:
				complain(line, err.Error())
			case opened.Link.Run == nil:
				complain(line, noRun)
			case len(found.Runs) == maxRuns:
				return class{}, fmt.Errorf("the limit is %d links at a time", maxRuns)
			default:
				found.add(entry{Setup: opened.Link.Setup, submission: *opened.Link.Run, Line: line}, opened.Notice)
			}
		}
	}
	found.keepOneLesson()
	slices.SortStableFunc(found.Problems, func(a, b problem) int { return a.Line - b.Line })
	return found, nil
}

// mend opens a link that may go on in the lines after it, and says how many of those it took.
func (c catalogue) mend(text string, after []string) (opened unsealed, taken int, err error) {
	opened, err = c.open(textRequest{text})
	latest := err
	for i, line := range after[:min(len(after), maxBreaks)] {
		more := continuation.FindStringSubmatch(line)
		if more == nil || !errors.Is(latest, share.ErrCut) {
			break
		}
		text += more[1]
		opened, latest = c.open(textRequest{text})
		if latest == nil {
			return opened, i + 1, nil
		}
	}
	return opened, 0, err
}

// add leaves out a link that was pasted twice. Two without a name may well be two students', so both stay.
func (c *class) add(e entry, notice string) {
	twice := func(other entry) bool { return other.Name == e.Name && other.Hash == e.Hash }
	if i := slices.IndexFunc(c.Runs, twice); i >= 0 && e.Name != "" {
		c.Problems = append(c.Problems, problem{e.Line, fmt.Sprintf("this run is also on line %d, and counts once", c.Runs[i].Line)})
		return
	}
	e.Name = cmp.Or(e.Name, fmt.Sprint("Line ", e.Line))
	same := func(other entry) bool { return other.Hash == e.Hash && other.Setup.Seed == e.Setup.Seed }
	if i := slices.IndexFunc(c.Runs, same); i >= 0 {
		e.SameAs = c.Runs[i].Name
	}
	if notice != "" {
		c.Problems = append(c.Problems, problem{e.Line, notice})
	}
	c.Runs = append(c.Runs, e)
}

func (c *class) keepOneLesson() {
	counts, most := map[string]int{}, ""
	for _, e := range c.Runs {
		counts[e.Setup.Lesson]++
		if counts[e.Setup.Lesson] > counts[most] {
			most = e.Setup.Lesson
		}
	}
	for _, e := range c.Runs {
		if e.Setup.Lesson != most {
			c.Problems = append(c.Problems, problem{e.Line, fmt.Sprintf("this run is of the lesson %q, and the others of %q", e.Setup.Lesson, most)})
		}
	}
	c.Runs = slices.DeleteFunc(c.Runs, func(e entry) bool { return e.Setup.Lesson != most })
}
