package motion

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/sim/character"
)

// A human figure is found in a skeleton by its limbs. Words give each limb its side and its kind, and perhaps its middle or its end.
// Every other joint is known by its place: the pelvis is where the legs meet, and the chest where the arms do.

// limbWords are the usual words for a kind of limb and for two of its joints, as they stand in a name of letters alone.
type limbWords struct {
	kind             string
	any, middle, end *regexp.Regexp
}

var (
	legWords = limbWords{
		"leg", regexp.MustCompile(`leg|thigh|femur|hip|knee|shin|calf|tibia|ankle|foot`),
		regexp.MustCompile(`knee|shin|calf|tibia|lo(w|wer)?leg|leglow`), regexp.MustCompile(`ankle|foot`),
	}
	armWords = limbWords{
		"arm", regexp.MustCompile(`arm|collar|clavicle|shoulder|shldr|humerus|elbow|radius|wrist|hand`),
		regexp.MustCompile(`elbow|radius|(fore|lo|low|lower)arm|armlow`), regexp.MustCompile(`wrist|hand`),
	}

	upperPattern = regexp.MustCompile(`up(per)?(leg|arm)`)

	wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// A capital before a word is one of its own, as in LFoot.
	initialPattern = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	// helperPattern is for a joint in the middle of a bone, which spreads its twist over the skin.
	helperPattern = regexp.MustCompile(`(?i)twist|roll|\.\d{3}$`)
)

var sides = []string{"left", "right"}

// label is what a joint's name says.
type label struct {
	side    string // "left", "right" or none
	letters string
}

func labelOf(name string) label {
	name = initialPattern.ReplaceAllString(namespace.ReplaceAllString(name, ""), "$1 $2")
	words := strings.Fields(strings.ToLower(strings.Join(wordPattern.FindAllString(name, -1), " ")))
	words = slices.DeleteFunc(words, func(word string) bool { return word == "armature" })
	l := label{letters: strings.Join(words, "")}
	for _, side := range sides {
		if strings.Contains(l.letters, side) || slices.Contains(words, side[:1]) || slices.Contains(words, side[:1]+"t") {
			return label{side, l.letters}
		}
		// As in lfemur, but not in leg.
		if rest, ok := strings.CutPrefix(l.letters, side[:1]); ok && startsWithLimbWord(rest) {
			l.side = side
		}
	}
	return l
}

func startsWithLimbWord(letters string) bool {
	return slices.ContainsFunc([]*regexp.Regexp{legWords.any, legWords.middle, armWords.any, armWords.middle, upperPattern}, func(words *regexp.Regexp) bool {
		at := words.FindStringIndex(letters)
		return at != nil && at[0] == 0
	})
}

// limb holds the joints of a leg or an arm. base is the one that carries it, such as a collar, or -1.
type limb struct{ base, upper, middle, end int }

// matcher finds a figure in a take.
type matcher struct {
	*take
	labels []label
	world  []placement // in one frame, for the lengths of the bones
}

// match links the bodies of a character that has the humanoid's names, or those of smpl.
func (t *take) match(c *character.Character) ([]link, error) {
	m := matcher{take: t, world: t.world(t.frames - 1)}
	for _, j := range t.joints {
		m.labels = append(m.labels, labelOf(j.name))
	}
	needed, optional := map[string]link{}, map[string]int{}
	var hips, shoulders []int
	for _, side := range sides {
		leg, noLeg := m.findLimb(side, legWords)
		arm, noArm := m.findLimb(side, armWords)
		if noLeg != nil || noArm != nil {
			return nil, cmp.Or(noLeg, noArm)
		}
		hips, shoulders = append(hips, leg.upper), append(shoulders, arm.upper)
		needed[side+"_thigh"], needed[side+"_shin"] = link{leg.upper, leg.middle}, link{leg.middle, leg.end}
		needed[side+"_upper_arm"], needed[side+"_lower_arm"] = link{arm.upper, arm.middle}, link{arm.middle, arm.end}
		needed[side+"_foot"], optional[side+"_clavicle"], optional[side+"_hand"] = link{leg.end, -1}, arm.base, arm.end
	}
	toPelvis, toChest := m.commonPath(hips), m.commonPath(shoulders)
	chest := toChest[len(toChest)-1]
	needed["pelvis"], needed["torso"], optional["head"] = link{toPelvis[len(toPelvis)-1], -1}, link{chest, -1}, m.findHead(chest)
	if spine := len(toChest) - len(toPelvis) - 1; spine > 0 {
		optional["upper_waist"] = toChest[len(toPelvis)+(spine-1)/2]
	}

	links := slices.Repeat([]link{{-1, -1}}, len(c.Bodies))
	for name, l := range needed {
		body := bodyNamed(c, name)
		if body < 0 || name == "pelvis" && body > 0 {
			return nil, errors.New("the character's bodies do not have the humanoid's names")
		}
		links[body] = l
	}
	for name, joint := range optional {
		if body := bodyNamed(c, name); body >= 0 {
			links[body].joint = joint
		}
	}
	return links, nil
}

// findLimb takes, of all chains of joints on one side that have the words of a kind of limb, the one with the longest bones.
func (m matcher) findLimb(side string, words limbWords) (best limb, err error) {
	longest := 0.0
	for last := range m.joints {
		if slices.ContainsFunc(m.joints, func(j joint) bool { return j.parent == last }) {
			continue
		}
		if l, ok := m.limbOf(m.path(last), side, words); ok {
			if length := m.apart(l.upper, l.middle) + m.apart(l.middle, l.end); length > longest {
				best, longest = l, length
			}
		}
	}
	if longest == 0 {
		return best, fmt.Errorf("no three joints in a row are named as a %s %s", side, words.kind)
	}
	return best, nil
}

// limbOf picks a limb's joints from those on one side of a path.
func (m matcher) limbOf(path []int, side string, words limbWords) (l limb, ok bool) {
	var chain []int
	var names []string
	for _, joint := range path {
		switch last := len(chain) - 1; {
		case m.labels[joint].side != side || helperPattern.MatchString(m.joints[joint].name):
		case last >= 0 && m.apart(chain[last], joint) == 0: // of joints in one place, the last has the turns of them all
			if !words.end.MatchString(names[last]) { // but a finger is no hand
				chain[last] = joint
			}
			names[last] += " " + m.labels[joint].letters
		default:
			chain, names = append(chain, joint), append(names, m.labels[joint].letters)
		}
	}
	if len(chain) < 3 || !slices.ContainsFunc(names, words.any.MatchString) {
		return l, false
	}
	middle, end := 1+slices.IndexFunc(names[1:], words.middle.MatchString), 2+slices.IndexFunc(names[2:], words.end.MatchString)
	switch hasMiddle, hasEnd := middle > 0 && middle+1 < len(chain), end > 1; {
	case hasMiddle && end <= middle:
		end = middle + 1
	case hasEnd && !hasMiddle:
		middle = end - 1
	case !hasMiddle:
		middle = m.longestPair(chain)
		end = middle + 1
	}
	l = limb{-1, chain[middle-1], chain[middle], chain[end]}
	if middle > 1 {
		l.base = chain[middle-2]
	}
	return l, true
}

// longestPair is the place in a chain of the joint whose shorter bone is the longest.
func (m matcher) longestPair(chain []int) int {
	shorter := func(i int) float64 { return min(m.apart(chain[i-1], chain[i]), m.apart(chain[i], chain[i+1])) }
	best := 1
	for i := 2; i+1 < len(chain); i++ {
		if shorter(i) > shorter(best) {
			best = i
		}
	}
	return best
}

func (m matcher) apart(a, b int) float64 { return m.world[a].at.minus(m.world[b].at).length() }

// commonPath runs from the root to where the paths to two joints part.
func (m matcher) commonPath(joints []int) []int {
	other := m.path(joints[1])
	return slices.DeleteFunc(m.path(joints[0]), func(joint int) bool { return !slices.Contains(other, joint) })
}

// findHead is the first joint above the chest that is named as a head or, with none, as a neck. It is -1 without either.
func (m matcher) findHead(chest int) int {
	for _, word := range []string{"head", "neck"} {
		for joint, l := range m.labels {
			if strings.Contains(l.letters, word) && l.side == "" && slices.Contains(m.path(joint), chest) {
				return joint
			}
		}
	}
	return -1
}
