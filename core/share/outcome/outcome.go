// Package outcome holds the payloads of shared evaluations, verdicts and replays.
//
// A payload is a line of JSON, which a replay follows with its policy's file. The types list all that is shared, so
// whatever else the page knows of a job, such as its workers or its errors, stays behind.
package outcome

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
)

func write(head any, rest []byte) ([]byte, error) {
	line, err := json.Marshal(head)
	return append(append(line, '\n'), rest...), err
}

func read(payload []byte, head any) (rest []byte, err error) {
	line, rest, _ := bytes.Cut(payload, []byte{'\n'})
	if err := json.Unmarshal(line, head); err != nil {
		return nil, fmt.Errorf("what was shared cannot be read: %w", err)
	}
	return rest, nil
}

// rooted matches a name that tells where a file lies on its machine.
var rooted = regexp.MustCompile(`^([/\\]|(~\w*|\.\.|[A-Za-z]:)[/\\])`)

// unrooted cuts such names down to the fewest last parts that still tell them apart.
func unrooted(names ...string) []string {
	for depth := 1; ; depth++ {
		short, whole, clash, deeper := make([]string, len(names)), map[string]string{}, false, false
		for i, name := range names {
			if short[i] = name; rooted.MatchString(name) {
				parts := strings.FieldsFunc(rooted.ReplaceAllString(name, ""), func(r rune) bool { return r == '/' || r == '\\' })
				short[i], deeper = path.Join(parts[max(0, len(parts)-depth):]...), deeper || len(parts) > depth
			}
			other, taken := whole[short[i]]
			whole[short[i]], clash = name, clash || taken && other != name
		}
		if !clash || !deeper {
			return short
		}
	}
}
