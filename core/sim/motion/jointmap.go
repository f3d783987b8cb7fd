package motion

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/sim/character"
)

const jointMapVersion = 1

// jointMap says which joint of a BVH file each body follows, and perhaps at which joint its bone ends.
type jointMap struct {
	up     vec // zero unless the user gave it
	bodies map[string][]string
}

func ownNames(c *character.Character) jointMap {
	bodies := map[string][]string{}
	for i, body := range c.Bodies {
		bodies[body.Name] = []string{jointName(c, i)}
	}
	return jointMap{bodies: bodies}
}

var upAxes = map[string]vec{"x": axisX, "y": axisY, "z": axisZ, "-x": {-1, 0, 0}, "-y": {0, -1, 0}, "-z": {0, 0, -1}}

func parseJointMap(file []byte) (jointMap, error) {
	var given struct {
		Version float64
		Up      string
		Bodies  map[string]any
	}
	err := unmarshal(decode(file), "a joint map", &given)
	m := jointMap{up: upAxes[strings.ToLower(given.Up)], bodies: map[string][]string{}}
	switch {
	case given.Version > jointMapVersion:
		return m, fmt.Errorf("it has format version %g, and this Rollscope reads up to %d: upgrade it", given.Version, jointMapVersion)
	case err != nil:
		return m, err
	case given.Up != "" && m.up == vec{}:
		return m, fmt.Errorf(`"up" is %.20q, and must be x, y, z, -x, -y or -z`, given.Up)
	case len(given.Bodies) == 0:
		return m, errors.New(`it needs "bodies", as in {"bodies": {"pelvis": "Hips"}}`)
	}
	for _, body := range slices.Sorted(maps.Keys(given.Bodies)) {
		entries, isList := given.Bodies[body].([]any)
		if !isList {
			entries = []any{given.Bodies[body]}
		}
		for _, entry := range entries {
			if name, ok := entry.(string); ok {
				m.bodies[body] = append(m.bodies[body], strings.TrimSpace(name))
			}
		}
		if n := len(m.bodies[body]); n != len(entries) || n < 1 || n > 2 {
			return m, fmt.Errorf("%q needs the name of a joint, or a list of that and the joint at which its bone ends", body)
		}
	}
	return m, nil
}

// link is a body's joint and the joint at the tip of its bone, or -1 for none.
type link struct{ joint, tip int }

// namespace is what exporters put before a joint's name.
var namespace = regexp.MustCompile(`(?i)^(.*[:|]|mixamorig\d*_?)`)

func (t *take) jointNamed(name string) int {
	if i := slices.IndexFunc(t.joints, func(j joint) bool { return j.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(t.joints, func(j joint) bool { return strings.EqualFold(namespace.ReplaceAllString(j.name, ""), name) })
}

// resolve returns a link for each body, and the joints that the file lacks.
func (m jointMap) resolve(t *take, c *character.Character) (links []link, missing []string, err error) {
	links = slices.Repeat([]link{{-1, -1}}, len(c.Bodies))
	for _, name := range slices.Sorted(maps.Keys(m.bodies)) {
		body, found := bodyNamed(c, name), []int{-1, -1}
		if body < 0 {
			return nil, nil, fmt.Errorf("the character %q has no body %q", c.Name, name)
		}
		for i, joint := range m.bodies[name] {
			if found[i] = t.jointNamed(joint); found[i] < 0 {
				missing = append(missing, joint)
			}
		}
		links[body] = link{found[0], found[1]}
	}
	if m.bodies[c.Bodies[0].Name] == nil {
		return nil, nil, fmt.Errorf("it needs a joint for the root, %q", c.Bodies[0].Name)
	}
	for body := range links {
		if joints := children(c, body); body > 0 && len(joints) == 1 && links[body].joint >= 0 && links[body].tip < 0 {
			links[body].tip = links[joints[0].Child].joint
		}
	}
	return links, missing, nil
}

// link applies the user's map. With none, it takes the character's own names if the take has them all, and otherwise finds the
// joints of a human figure.
func (t *take) link(c *character.Character, file []byte) (links []link, up vec, err error) {
	if len(file) > 0 {
		var missing []string
		m, err := parseJointMap(file)
		if err == nil {
			links, missing, err = m.resolve(t, c)
		}
		if err != nil {
			return nil, up, fmt.Errorf("the joint map: %w", err)
		}
		if len(missing) > 0 {
			return nil, up, fmt.Errorf("wrong skeleton: it lacks the joint map's %s; it has %s", listed(missing), t.jointList())
		}
		return links, m.up, nil
	}
	if links, missing, err := ownNames(c).resolve(t, c); err == nil && len(missing) == 0 {
		return links, up, nil
	}
	if links, err = t.match(c); err != nil {
		return nil, up, fmt.Errorf("wrong skeleton: %w; a BVH file can have a joint map from the bodies of %q to its joints, %s", err, c.Name, t.jointList())
	}
	return links, up, nil
}

func (t *take) jointList() string {
	var names []string
	for _, j := range t.joints {
		if !strings.HasSuffix(j.name, endSuffix) {
			names = append(names, j.name)
		}
	}
	return listed(names)
}

func listed(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", listed(names[:most]), len(names)-most)
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.40q", name)
	}
	return strings.Join(quoted, ", ")
}
