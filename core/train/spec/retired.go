package spec

import (
	"regexp"

	"github.com/rollscope/rollscope/core/envs"
)

// roboschool matches those of Roboschool's tasks that MuJoCo also has. The book's benchmarks use them, but Roboschool is no longer
// made, and SLM Lab's version 5 gives the same specs MuJoCo's tasks.
var roboschool = regexp.MustCompile(`^Roboschool(Ant|HalfCheetah|Hopper|Humanoid|InvertedPendulum|InvertedDoublePendulum|Reacher|Walker2d)-v[01]$`)

// successor gives the ID that a spec's stands for today and, if that is another, what the change means.
func successor(id string) (today, caveat string) {
	if _, builtIn := envs.BuiltIn(id); !builtIn && roboschool.MatchString(id) {
		return roboschool.ReplaceAllString(id, "${1}-v5"), "whose body, observations and rewards differ: its scores cannot be compared with Roboschool's"
	}
	return envs.Current(id), "whose scores may differ a little"
}

// ReplaceRetiredIDs makes a spec name the environments that it trains in, so that its results are not filed under others.
func ReplaceRetiredIDs(t Tree) {
	for _, s := range newRoot(t).children("env") {
		name := s.text("name", "")
		if today, _ := successor(name); today != name {
			s.values["name"] = today
		}
	}
}
