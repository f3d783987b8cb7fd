// Package phrase puts numbers and names into sentences.
package phrase

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

// Count puts a number before a noun, in the plural where needed.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few names.
func Some(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// TaskName names a task in a list.
func TaskName(task string) string { return cmp.Or(task, "runs with no task") }

// OnTask names a task within a sentence.
func OnTask(task string) string {
	if task == "" {
		return ""
	}
	return " on " + task
}

// WithoutFlags leaves out what a message says about the command line.
func WithoutFlags(message string) string { return flags.ReplaceAllString(message, "") }

// flags matches what a message says about the command line.
var flags = regexp.MustCompile(` \(--[^)]*\)| with --[a-z-]+`)

// Sentence turns a message of the command line into one for a page or a caption.
func Sentence(message string) string {
	message = WithoutFlags(message)
	return strings.ToUpper(message[:1]) + strings.TrimSuffix(message[1:], ".") + "."
}

// Readable writes a number for a sentence, with commas between its thousands.
func Readable[T ~int | ~float64](v T) string {
	text := Plain(float64(v))
	for end := strings.IndexByte(text+".", '.') - 3; end > 0 && text[end-1] != '-'; end -= 3 {
		text = text[:end] + "," + text[end:]
	}
	return text
}

// Words joins labels, leaving out those that the earlier ones hold.
func Words(labels ...string) (text string) {
	for _, label := range labels {
		if !strings.Contains(" "+text+" ", " "+label+" ") {
			text = strings.TrimSpace(text + " " + label)
		}
	}
	return text
}

// Shorten returns the last part of a setting's name, or the last two where one would say too little.
func Shorten(name string, all []string) string {
	parts := strings.Split(name, ".")
	for n := 1; n < len(parts); n++ {
		short := strings.Join(parts[len(parts)-n:], ".")
		vague := n == 1 && slices.Contains([]string{"name", "_name", "type", "value"}, short)
		if !vague && !slices.ContainsFunc(all, func(other string) bool { return other != name && strings.HasSuffix("."+other, "."+short) }) {
			return short
		}
	}
	return name
}

// Plain writes a number in full, with no exponent.
func Plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// Seed writes a run's seed, or nothing if it has none.
func Seed(seed *int64) string {
	if seed == nil {
		return ""
	}
	return strconv.FormatInt(*seed, 10)
}

// Setting rounds the long fractions that a random search draws to four digits, or to as many as keep them from looking whole.
// It returns any other value as it is.
func Setting(value string) string {
	v, err := strconv.ParseFloat(value, 64)
	if err != nil || v == math.Trunc(v) || !stats.Finite(v) || stats.Round(v, 6) == v {
		return value
	}
	digits := 4
	for math.Abs(v) < 10 && stats.Round(v, digits) == math.Round(v) {
		digits++
	}
	return logs.Text(stats.Round(v, digits))
}
