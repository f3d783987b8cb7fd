package analysis

import (
	"fmt"
	"strings"
)

// listRuns names some runs, each with a detail if that is not nil.
func (s *scene) listRuns(members []*member, detail func(*member) string) string {
	return some(collect(members, func(m *member) string {
		label := s.label(s.names.whole[m.Name])
		if detail == nil {
			return label
		}
		return label + " (" + detail(m) + ")"
	}))
}

func divergenceOf(m *member) string { return "at " + readable(*m.Diverged) }

// aboutRuns accounts for each run in use that is not simply scored at the budget. Each sentence has a space before it.
func (c *comparison) aboutRuns() string {
	var about strings.Builder
	say := func(heading string, members []*member, detail func(*member) string) {
		if len(members) > 0 {
			fmt.Fprintf(&about, " %s: %s.", heading, c.listRuns(members, detail))
		}
	}
	ends := func(heading string, groups []GroupEnd) {
		if len(groups) > 0 {
			fmt.Fprintf(&about, " %s: %s.", heading, some(collect(groups, func(g GroupEnd) string {
				return fmt.Sprintf("%s%s (%s, up to %s)", g.Group, onTask(g.Task), count(g.Runs, "run"), readable(g.LastX))
			})))
		}
	}
	say("Diverged, and scored at the worst return that any run logged on the task", those(c.members, scoredAsDiverged), divergenceOf)
	say("Diverged after the budget", those(c.members, func(m *member) bool { return m.Diverged != nil && hasScore(m) && m.worst == nil }), divergenceOf)
	say("No score at the budget", those(c.members, func(m *member) bool { return !hasScore(m) }), func(m *member) string { return "ends at " + readable(lastX(m)) })
	ends("Unfinished", c.Scoring.Unfinished)
	ends("Data past the budget is not scored", c.Scoring.PastBudget)
	say("No return was found in", those(c.usedRuns(), func(m *member) bool { return m.used == nil }), nil)
	return about.String() + c.aboutTasks(c.members)
}

// aboutTasks passes on the doubt that runs with no task are of one.
func (s *scene) aboutTasks(members []*member) string {
	if doubt := unlikeTasks(those(members, func(m *member) bool { return m.used != nil })); doubt != "" {
		return " " + sentence(s.withShortNames(doubt))
	}
	return ""
}

func (s *scene) withShortNames(message string) string {
	return strings.ReplaceAll(message, " "+s.folder, " ")
}
