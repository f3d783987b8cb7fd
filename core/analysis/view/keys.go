package view

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Key is one entry of Options.GroupBy or Options.TaskBy.
type Key struct {
	Text    string
	Folder  int            // N, of "folder:N"
	Pattern *regexp.Regexp // of "regex:PATTERN"
}

// IsSetting reports whether the key names a setting, whose value means little without that name.
func (k Key) IsSetting() bool {
	return k.Folder == 0 && k.Pattern == nil && !slices.Contains([]string{"run", "algorithm", "task"}, k.Text)
}

// ParseKeys reads the entries of Options.GroupBy or its like.
func ParseKeys(texts []string) ([]Key, error) {
	keys := make([]Key, len(texts))
	for i, text := range texts {
		k := Key{Text: text}
		var err error
		switch kind, argument, _ := strings.Cut(text, ":"); kind {
		case "folder":
			k.Folder, err = strconv.Atoi(argument)
			if err != nil || k.Folder == 0 {
				return nil, Invalid("%q needs a folder's position from 1, as in folder:1, or from the end, as in folder:-1", text)
			}
		case "regex":
			if len(argument) > maxPattern {
				return nil, Invalid("a pattern to group by is longer than the limit of %d characters", maxPattern)
			}
			k.Pattern, err = regexp.Compile(argument)
			if err != nil {
				return nil, Invalid("%q: %v", text, err)
			}
		}
		keys[i] = k
	}
	return keys, nil
}

// DetectsGroups reports whether groups come from the runs' settings and names, and not from keys.
func (v View) DetectsGroups() bool { return len(v.GroupBy)+len(v.DashBy)+len(v.PanelBy) == 0 }
