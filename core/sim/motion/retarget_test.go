package motion

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/sim/character"
)

// rigJoint is a joint of a skeleton with Mixamo's names and tree, in a T-pose on the character's axes.
type rigJoint struct {
	name, parent string
	offset       vec
	body         int  // of the humanoid, which it moves with
	spread       quat // turns that body from rest into the T-pose
}

func mixamoRig() []rigJoint {
	rig := []rigJoint{
		{"Hips", "", vec{}, 0, identity}, {"Spine", "Hips", vec{0, 0, 0.1}, 0, identity}, {"Spine1", "Spine", vec{0, 0, 0.1}, 1, identity},
		{"Spine2", "Spine1", vec{0, 0, 0.13}, 1, identity}, {"Neck", "Spine2", vec{0, 0, 0.15}, 1, identity},
		{"Head", "Neck", vec{0.03, 0, 0.1}, 2, identity}, {"HeadTop_End", "Head", vec{0.03, 0, 0.2}, 2, identity},
	}
	for i, side := range []string{"Right", "Left"} {
		y := float64(2*i - 1)
		out := turn(axisX, y*math.Pi/2)
		rig = append(rig, []rigJoint{
			{side + "Shoulder", "Spine2", vec{0, 0.06 * y, 0.1}, 1, identity}, {side + "Arm", side + "Shoulder", vec{0, 0.13 * y}, 3 + 2*i, out},
			{side + "ForeArm", side + "Arm", vec{0, 0.3 * y}, 4 + 2*i, out}, {side + "Hand", side + "ForeArm", vec{0, 0.28 * y}, 4 + 2*i, out},
			{side + "UpLeg", "Hips", vec{0, 0.09 * y, -0.06}, 7 + 3*i, identity}, {side + "Leg", side + "UpLeg", vec{0, 0, -0.421546}, 8 + 3*i, identity},
			{side + "Foot", side + "Leg", vec{0, 0, -0.40987}, 9 + 3*i, identity}, {side + "ToeBase", side + "Foot", vec{0.13, 0, -0.09}, 9 + 3*i, identity},
		}...)
	}
	return rig
}

// export says how a program saves the rig.
type export struct {
	prefix              string
	unit                float64
	restAxes, worldAxes quat // from the character's axes to the file's
	positions           string
	bonesAlongY         bool // every joint's own frame has y along its bone, so the rest pose is a heap
	tPose               bool
}

var yUp = basis(axisX, axisY)

func plainExport() export {
	return export{prefix: "mixamorig:", unit: 100, restAxes: yUp, worldAxes: yUp}
}

func (e export) file(frames [][]float32) []byte {
	rig := mixamoRig()
	index := func(name string) int { return slices.IndexFunc(rig, func(j rigJoint) bool { return j.name == name }) }
	own := func(i int) quat { // from a joint's own frame to the T-pose's
		if child := slices.IndexFunc(rig, func(j rigJoint) bool { return j.parent == rig[i].name }); e.bonesAlongY && child >= 0 {
			return arc(axisY, rig[child].offset)
		}
		return e.restAxes.inverse()
	}
	var head bytes.Buffer
	var order []int
	offsets := make([]vec, len(rig))
	var write func(i int, keyword string)
	write = func(i int, keyword string) {
		channels := "3"
		if i > 0 {
			offsets[i] = own(index(rig[i].parent)).inverse().rotate(rig[i].offset).times(e.unit)
		}
		if i == 0 || e.positions != "" {
			channels = "6 Xposition Yposition Zposition"
		}
		fmt.Fprintf(&head, "%s %s%s\n{\nOFFSET %s\nCHANNELS %s Xrotation Yrotation Zrotation\n", keyword, e.prefix, rig[i].name, appendVec(nil, offsets[i], 7), channels)
		order = append(order, i)
		for child, j := range rig {
			if j.parent == rig[i].name {
				write(child, "JOINT")
			}
		}
		head.WriteString("}\n")
	}
	write(0, "ROOT")
	var rows []byte
	for _, frame := range frames {
		s := state(frame)
		rotation := func(i int) quat {
			return e.worldAxes.mul(s.rotation(rig[i].body)).mul(rig[i].spread.inverse()).mul(own(i))
		}
		for _, i := range order {
			local := rotation(i)
			if i == 0 {
				rows = appendVec(rows, e.worldAxes.rotate(s.position(0).plus(s.rotation(0).rotate(vec{0, 0, 0.06}))).times(e.unit), 7)
			} else if local = rotation(index(rig[i].parent)).inverse().mul(local); e.positions != "" {
				rows = appendVec(rows, map[string]vec{"replace": offsets[i]}[e.positions], 7)
			}
			rows = appendVec(rows, local.euler(vec{}).times(1/degree), 6)
		}
		rows = append(rows, '\n')
	}
	count := len(frames)
	if e.tPose {
		first, _, _ := bytes.Cut(rows, []byte("\n"))
		count, rows = count+1, append([]byte(strings.Repeat("0 ", len(bytes.Fields(first)))+"\n"), rows...)
	}
	return fmt.Appendf(nil, "HIERARCHY\n%sMOTION\nFrames: %d\nFrame Time: 0.0333\n%s", &head, count, rows)
}

func TestRetargetingRecoversTheMotion(t *testing.T) {
	want := walk()
	rapid.Check(t, func(t *rapid.T) {
		axes := rapid.Custom(func(t *rapid.T) quat {
			return arc(axisZ, rapid.SampledFrom(signedAxes).Draw(t, "up")).mul(turn(axisZ, float64(rapid.IntRange(0, 3).Draw(t, "facing"))*math.Pi/2))
		})
		e := export{
			prefix: rapid.SampledFrom([]string{"mixamorig:", "mixamorig1:", "mixamorig_", "mixamorig", "My Rig:", ""}).Draw(t, "prefix"),
			unit:   rapid.Float64Range(0.5, 1000).Draw(t, "unit"), restAxes: axes.Draw(t, "rest"),
			worldAxes: axes.Draw(t, "world").mul(turn(axisZ, rapid.Float64Range(-3, 3).Draw(t, "heading"))),
			positions: rapid.SampledFrom([]string{"", "replace", "add"}).Draw(t, "positions"), tPose: rapid.Bool().Draw(t, "T-pose"),
		}
		clips, notices := readWith(t, e.file(want.Frames), humanoid, Options{})
		if strings.Contains(notices, "T-pose") != e.tPose || !e.tPose && notices != "" || clips[0].Cycle != 30 {
			t.Fatalf("a cycle of %d, notices %q", clips[0].Cycle, notices)
		}
		sameMotion(t, clips[0].Frames, want.Frames, 0.01, 0.02)
	})
}

func TestRestPoseThatDoesNotStand(t *testing.T) {
	e, want := plainExport(), walk()
	e.bonesAlongY = true
	clips, notices := readWith(t, e.file(want.Frames), humanoid, Options{})
	if !strings.Contains(notices, "most upright frame") {
		t.Errorf("notices %q", notices)
	}
	sameMotion(t, clips[0].Frames, want.Frames, 0.1, 0.25) // the torso and head of those frames are taken to be straight
}

func TestCrawlingKeepsTheUpAxis(t *testing.T) {
	frames := stride(30, 31)
	for _, frame := range frames {
		p := state(frame).pose(humanoid)
		p[0].turned = turn(axisY, math.Pi/2)
		copy(frame, p.state(humanoid))
		state(frame).raise(-state(frame).lowest(humanoid))
	}
	if got := state(read(t, plainExport().file(frames)).Frames[9]).rotation(0).rotate(axisZ); got.dot(axisX) < 0.99 {
		t.Errorf("the spine points along %.2f, want x", got)
	}
}

func TestSlopingFloorIsLevelled(t *testing.T) {
	e := plainExport()
	e.worldAxes = yUp.mul(turn(axisY, 0.012))
	for i, frame := range read(t, e.file(stride(30, 150))).Frames {
		if low := state(frame).lowest(humanoid); low > 0.005 {
			t.Fatalf("frame %d floats %.3f m above the floor", i, low)
		}
	}
}

func TestAnyPoseStaysWithinTheJoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkPossible(t, read(t, plainExport().file(anyFrames(t, 0))), humanoid)
	})
}

// hopper is a second skeleton: a trunk on one leg of two hinges, with a tail that bends two ways.
func hopper(t failer) *character.Character {
	body := func(name string, to vec) string {
		return fmt.Sprintf(`{"name": %q, "mass": 1, "inertia": [1, 1, 1], "shapes": [{"kind": "capsule", "b": [%g, %g, %g], "radius": 0.04}]}`, name, to[0], to[1], to[2])
	}
	const hinge = `"axes": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]], "kp": 100, "kd": 10, "damping": 10`
	c, err := character.Parse([]byte(`{"name": "hopper", "world": {"control_dt": 0.0333}, "bodies": [` + body("trunk", vec{0, 0, 0.3}) + "," +
		body("upper leg", vec{0, 0, -0.2}) + "," + body("lower {leg}", vec{0, 0, -0.2}) + "," + body("tail", vec{0, 0, 0.1}) + `], "joints": [
		{"parent": 0, "child": 1, "parent_offset": [0, 0, 0], ` + hinge + `, "limits_deg": [[-20, 20], [0, 0], [0, 0]], "action_index": [0]},
		{"parent": 1, "child": 2, "parent_offset": [0, 0, -0.2], ` + hinge + `, "limits_deg": [[0, 150], [0, 0], [0, 0]], "action_index": [1]},
		{"parent": 0, "child": 3, "parent_offset": [0, 0, 0.3], ` + hinge + `, "limits_deg": [[-30, 30], [-30, 30], [0, 0]], "action_index": [2, 3]}]}`))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

func TestJointMapServesAnotherCharacter(t *testing.T) {
	c, source := hopper(t), walk()
	const jointMap = `{"version": 1, "up": "y", "bodies": {"trunk": "Hips", "upper leg": "LeftUpLeg", "lower {leg}": ["leftleg", "LeftFoot"], "tail": "Head"}}`
	clips, _ := readWith(t, plainExport().file(source.Frames), c, Options{JointMap: []byte(jointMap)})
	checkPossible(t, clips[0], c)
	for i, frame := range clips[0].Frames {
		s, from := state(frame), state(source.Frames[i])
		hip := min(max(from.rotation(10).vector()[1], -20*degree), 20*degree)
		shin := max(hip, from.rotation(11).vector()[1])
		if math.Abs(s.rotation(1).vector()[1]-hip) > 1e-3 || math.Abs(s.rotation(2).vector()[1]-shin) > 1e-3 || math.Abs(s.position(0)[0]-from.position(0)[0]*0.2/0.421546) > 1e-3 {
			t.Fatalf("frame %d: at %.3f with the leg at %.3f and %.3f, want %.3f and %.3f", i, s.position(0), s.rotation(1).vector(), s.rotation(2).vector(), hip, shin)
		}
	}
	for _, file := range [][]byte{clips[0].BVH(c), clips[0].NPY()} {
		again, _ := readWith(t, file, c, Options{})
		sameMotion(t, again[0].Frames, clips[0].Frames, 1e-5, 1e-5)
	}
}

func TestBVHAsPeopleSaveIt(t *testing.T) {
	for _, clean := range []string{string(plainExport().file(walk().Frames)), string(walk().BVH(humanoid))} {
		want := read(t, []byte(clean))
		for name, changes := range map[string][]string{
			"CRLF": {"\n", "\r\n"}, "CR": {"\n", "\r"}, "blank lines": {"\n", "\n \n"}, "tabs": {" ", "\t"}, "decimal commas": {".", ","},
			"mark": {"HIERARCHY", "\ufeff\nHIERARCHY"}, "braces": {"\n{", "{"}, "colons": {"Frames: ", "Frames :", "Time: ", "time:"},
			"lower case": {"HIERARCHY", "hierarchy", "JOINT", "joint", "OFFSET", "Offset", "rotation", "ROTATION", "MOTION", "Motion"},
		} {
			t.Run(name, func(t *testing.T) {
				sameMotion(t, read(t, []byte(strings.NewReplacer(changes...).Replace(clean))).Frames, want.Frames, 0, 1e-12)
			})
		}
	}
}
