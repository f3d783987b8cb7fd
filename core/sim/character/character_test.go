package character

import (
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func hopper(t *testing.T) []byte {
	file, err := os.ReadFile("testdata/hopper.json")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, err := Parse(hopper(t))
	if err != nil || want.Actions() != 6 || want.Width() != 52 || want.World.Substeps != 12 || want.World.Friction != 1 {
		t.Fatalf("got %+v, %v", want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(hopper(t))
	for _, file := range [][]byte{want.JSON(), wide, []byte("\ufeff" + strings.NewReplacer("\n", "\r\n", `"mass"`, `"Mass"`, `"box"`, `" Box"`, `"kp"`, `/* gain */ "KP"`, `"parent": 0`, `"parent": 0.0`).Replace(string(hopper(t))))} {
		if got, err := Parse(file); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{`"name": "hopper"`, `"version": 2`, "format version 2"},
		{`"mass": 3`, `"mass": "3"`, "bodies.mass cannot be a string"},
		{`"kp": 400`, `"stiffness": 400`, "joints.0.kp is missing"},
		{`"limits_deg"`, `"limits"`, "joints.0.limits_deg is missing"},
		{`"substeps": 12`, `"gravity": [0, -9.81]`, "world.gravity needs 3 items, not 2"},
		{`[0, 0, -0.4]`, `[0, 0, -0.4, 1]`, "joints.1.parent_offset needs 3 items"},
		{`"substeps": 12`, `"sub_steps": 12`, "world.sub_steps is no setting"},
		{`[0.4, 2]`, `[2, 0.4]`, "lower height first"},
		{`"mass": 3`, `"mass": 0`, `body 1 ("thigh") needs a positive mass`},
		{`[2, 2, 2]`, `[2, 1, 2]`, "one positive inertia"},
		{`"box"`, `"mesh"`, `kind "mesh"`},
		{`"radius": 0.1`, `"size": 0.1`, "capsule with no size"},
		{`"substeps": 12`, `"substeps": 7`, "an even number"},
		{`"substeps": 12`, `"elasticity": 0.5`, "do not bounce"},
		{`"parent": 1`, `"parent": 3`, `joint 1 ("knee") must join`},
		{`"child": 3`, `"child": 4`, "must join"},
		{`[-1, 0, 0]`, `[1, 0, 0]`, "right-handed"},
		{`[3, 4, 5]`, `[3, 4, 2]`, "each once"},
		{`[[0, 140], [0, 0]`, `[[0, 140], [0, 9]`, "no action"},
		{`[[0, 2]]`, `[[0, 3]]`, "each have a capsule"},
		{`[[0, 2]]`, `[[0, 9]]`, "each have a capsule"},
		{`"joints"`, `"hinges"`, "4 bodies need 3 joints"},
		{`}`, ``, "not a character's JSON"},
	} {
		if _, err := Parse([]byte(strings.Replace(string(hopper(t)), c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

// InsActor's foot term names the bodies 14 and 17.
func TestSMPLHasInsActorsBodiesAndActions(t *testing.T) {
	c, mass := Named("smpl"), 0.0
	for _, b := range c.Bodies {
		mass += b.Mass
	}
	if c.Width()+13 != 247 || c.Actions() != 43 || math.Abs(mass-48.8908) > 1e-3 || c.Bodies[14].Name != "right_foot" || c.Bodies[17].Name != "left_foot" {
		t.Errorf("it has %d bodies, %d actions and %g kg", len(c.Bodies), c.Actions(), mass)
	}
}
