package mjcf

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// inModel puts text on line 2 of a model that has a hinge j, a ball joint b, a geom g, a site s and a mesh m.
func inModel(text string) string {
	return `<mujoco><asset><mesh file="m.stl"/></asset><worldbody><body><joint name="j"/><geom name="g" size="1"/><site name="s"/>` +
		`<body><joint name="b" type="ball"/><geom size="1"/></body></body></worldbody>` + "\n" + text + "\n</mujoco>"
}

func inWorld(text string) string    { return "<worldbody>" + text + "</worldbody>" }
func inBody(text string) string     { return inWorld("<body>" + text + "</body>") }
func inActuator(text string) string { return "<actuator>" + text + "</actuator>" }
func inFixed(attributes string) string {
	return `<tendon><fixed ` + attributes + `><joint joint="j" coef="1"/></fixed></tendon>`
}

func checkRefusal(t *testing.T, err error, place, cause string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), place) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %s … %s", err, place, cause)
	}
}

// A refused text is one that gives an error about the element, with the cause in it.
type refused struct{ text, element, cause string }

func checkRefused(t *testing.T, cases []refused) {
	t.Helper()
	for _, c := range cases {
		_, err := loadText(inModel(c.text))
		checkRefusal(t, err, "model.xml, line 2: <"+c.element+">: ", c.cause)
	}
}

var unsupported = []refused{
	{`<option cone="elliptic"/>`, "option", `cone="elliptic" is not supported`},
	{`<option integrator="implicit"/>`, "option", `integrator="implicit" is not supported`},
	{`<option noslip_iterations="3"/>`, "option", "noslip_iterations is not supported"},
	{`<option><flag override="enable"/></option>`, "flag", "override"},
	{`<option><flag sleep="enable"/></option>`, "flag", "sleep"},
	{`<option><flag diagexact="enable"/></option>`, "flag", "diagexact"},
	{`<option><flag clampctrl="disable"/></option>`, "flag", "clampctrl"},
	{`<compiler coordinate="global"/>`, "compiler", "coordinate"},
	{`<compiler fusestatic="true"/>`, "compiler", "fusestatic"},
	{`<compiler alignfree="true"/>` + inBody(`<freejoint/><geom size="1" pos="1 0 0"/>`), "freejoint", "aligning"},
	{`<equality><joint joint1="j"/></equality>`, "joint", "equality constraints are not supported"},
	{`<deformable><flex/></deformable>`, "flex", "deformable"},
	{`<tendon><spatial/></tendon>`, "spatial", "spatial tendons are not supported"},
	{inFixed(`damping="1 2"`), "fixed", "nonlinear damping"},
	{inFixed(`frictionloss="1"`), "fixed", "frictionloss is not supported"},
	{inFixed(`armature="1"`), "fixed", "armature is not supported"},
	{inFixed(`actuatorfrcrange="-1 1"`), "fixed", "actuatorfrcrange is not supported"},
	{inWorld(`<body gravcomp="1"><geom size="1"/><joint actuatorgravcomp="true"/></body>`), "joint", "actuatorgravcomp is not"},
	{inWorld(`<geom type="hfield"/>`), "geom", `type="hfield" is not supported`},
	{inWorld(`<geom type="sdf"/>`), "geom", `type="sdf" is not supported`},
	{inWorld(`<geom type="mesh" mesh="m"/>`), "geom", "meshes that collide"},
	{inWorld(`<geom type="box" mesh="m"/>`), "geom", "meshes that collide"},
	{inWorld(`<geom name="h" mesh="m" contype="0" conaffinity="0"/>`) + `<contact><pair geom1="g" geom2="h"/></contact>`, "geom", "meshes that collide"},
	{inBody(`<geom type="mesh" mesh="m" contype="0" conaffinity="0"/>`), "geom", "inertia from a mesh"},
	{inBody(`<geom size="1" shellinertia="true"/>`), "geom", "shellinertia"},
	{inBody(`<geom size="1" fluidshape="ellipsoid"/>`), "geom", "fluidshape"},
	{inBody(`<geom size="1" adhesion="1"/>`), "geom", "adhesion"},
	{inBody(`<geom size="1" surfacevel="1 0 0 0 0 0"/>`), "geom", "surfacevel"},
	{inBody(`<geom size="1"><plugin/></geom>`), "plugin", "plugins"},
	{inBody(`<joint stiffness="1 2"/>`), "joint", "nonlinear stiffness"},
	{inBody(`<joint damping="1 0 2"/>`), "joint", "nonlinear damping"},
	{inBody(`<composite/>`), "composite", "not supported"},
	{inBody(`<flexcomp/>`), "flexcomp", "not supported"},
	{inBody(`<attach/>`), "attach", "not supported"},
	{inWorld(`<replicate/>`), "replicate", "not supported"},
	{inActuator(`<muscle joint="j"/>`), "muscle", "muscles are not supported"},
	{inActuator(`<motor site="s"/>`), "motor", "site is not supported"},
	{inActuator(`<motor joint="b"/>`), "motor", `"b" is a ball joint`},
	{inActuator(`<motor joint="j" armature="1"/>`), "motor", "armature"},
	{inActuator(`<motor joint="j" delay=".1"/>`), "motor", "delay"},
	{inActuator(`<position joint="j" timeconst=".1"/>`), "position", "timeconst"},
	{inActuator(`<general joint="j" dyntype="filter"/>`), "general", "dyntype"},
	{inActuator(`<general joint="j" gaintype="affine"/>`), "general", "gaintype"},
	{inActuator(`<general joint="j" biastype="muscle"/>`), "general", "biastype"},
	{`<default><intvelocity/></default>`, "intvelocity", "not supported"},
}

func TestWhatIsNotSupportedIsRefused(t *testing.T) { checkRefused(t, unsupported) }

var malformed = []refused{
	{`<optoin/>`, "optoin", "unknown in <mujoco>"},
	{`<option timestpe="1"/>`, "option", "timestpe is unknown"},
	{`<option timestep="1" timestep="2"/>`, "option", "repeated"},
	{`<option timestep="0"/>`, "option", "positive"},
	{`<option timestep="0,002"/>`, "option", `"0,002", which is not a number`},
	{`<option gravity="0 0 nan"/>`, "option", "not a number"},
	{`<option gravity="0 0 1e999"/>`, "option", "not a number"},
	{`<option gravity="0 -9.81"/>`, "option", "has 2 numbers, and takes 3"},
	{`<option timestep=1/>`, "mujoco", "malformed XML"},
	{`<option></flag>`, "option", "malformed XML"},
	{`<compiler angle="Degree"/>`, "compiler", "degree, radian"},
	{`<compiler eulerseq="xyw"/>`, "compiler", "eulerseq"},
	{`<default class="a"/>`, "default", "outermost"},
	{`<default><default/></default>`, "default", "class is missing"},
	{`<default><default class="a"/><default class="a"/></default>`, "default", "already"},
	{`<default><geom name="a"/></default>`, "geom", "name is unknown"},
	{`<sensor><gyro/><body/></sensor>`, "body", "unknown in <sensor>"},
	{inWorld(`<camera><geom size="1"/></camera>`), "geom", "unknown in <camera>"},
	{inWorld(`<joint/>`), "joint", "the world"},
	{inWorld(`<body childclass="a"/>`), "body", `no default class named "a"`},
	{inWorld(`<body quat="0 0 0 0"/>`), "body", "quaternion"},
	{inWorld(`<body quat="1 0 0 0" euler="0 0 0"/>`), "body", "quat and euler cannot both"},
	{inWorld(`<body xyaxes="1 0 0 2 0 0"/>`), "body", "no length"},
	{inWorld(`<body mocap="true"><joint/></body>`), "body", "mocap"},
	{inWorld(`<geom/>`), "geom", "size of a sphere"},
	{inWorld(`<geom type="box" size="1 1"/>`), "geom", "size of a box"},
	{inWorld(`<geom size="1 1 1 1"/>`), "geom", "at most 3"},
	{inWorld(`<geom size="1" condim="2"/>`), "geom", "condim"},
	{inWorld(`<geom size="1" contype="1.5"/>`), "geom", "whole number"},
	{inWorld(`<geom size="1" mass="-1"/>`), "geom", "negative"},
	{inWorld(`<geom size="1" material="a"/>`), "geom", `no material named "a"`},
	{inWorld(`<geom type="mesh" mesh="a"/>`), "geom", `no mesh named "a"`},
	{inWorld(`<geom size="1" fromto="0 0 0 1 1 1"/>`), "geom", "can have fromto"},
	{inWorld(`<geom type="capsule" size="1" fromto="1 1 1 1 1 1"/>`), "geom", "no length"},
	{inWorld(`<geom type="capsule" size="1" pos="1 0 0" fromto="0 0 0 1 1 1"/>`), "geom", "pos and fromto"},
	{inWorld(`<geom size="1" solref="1 -1"/>`), "geom", "solref"},
	{inBody(`<joint/>`), "body", "needs a mass"},
	{inBody(`<joint/><geom size="1" mass="0"/>`), "body", "needs a mass"},
	{inBody(`<joint/><inertial pos="0 0 0" mass="1"/>`), "body", "needs a mass and an inertia"},
	{inBody(`<joint/><joint/><geom size="1"/>`), "joint", "moves no mass"},
	{inBody(`<joint axis="0 0 0"/>`), "joint", "axis has no length"},
	{inBody(`<joint limited="true"/>`), "joint", "range must go"},
	{inBody(`<joint type="ball" range="-1 1"/>`), "joint", "start at 0"},
	{inBody(`<joint type="ball"/><joint/>`), "joint", "follow a ball"},
	{inBody(`<joint springdamper="1 0"/>`), "joint", "springdamper"},
	{inBody(`<freejoint/><joint/>`), "joint", "at most 6"},
	{inBody(`<body><freejoint/></body>`), "freejoint", "child of the world"},
	{inBody(`<joint/><geom type="plane" size="1 1 1"/>`), "geom", "plane"},
	{inBody(`<geom size="1" name="g"/>`), "geom", `already a geom named "g"`},
	{inBody(`<inertial mass="1"/>`), "inertial", "pos is missing"},
	{inBody(`<inertial pos="0 0 0" mass="1" diaginertia="1 1 3"/>`), "body", "balanceinertia"},
	{inBody(`<inertial pos="0 0 0" mass="1" fullinertia="1 1 1 2 0 0"/>`), "inertial", "negative"},
	{inBody(`<inertial pos="0 0 0" mass="1" fullinertia="1 1 1 0 0 0" euler="1 0 0"/>`), "inertial", "cannot both"},
	{inBody(`<inertial pos="0 0 0" mass="1"/><inertial pos="0 0 0" mass="1"/>`), "inertial", "only one"},
	{`<compiler autolimits="false"/>` + inBody(`<joint range="0 1"/>`), "joint", "autolimits"},
	{`<contact><pair geom1="g" geom2="a"/></contact>`, "pair", `no geom named "a"`},
	{`<contact><exclude body1="world"/></contact>`, "exclude", "body2 is missing"},
	{`<tendon><fixed/></tendon>`, "fixed", "needs a <joint>"},
	{inFixed(`springlength="2 1"`), "fixed", "springlength"},
	{inActuator(`<motor/>`), "motor", "needs a joint or a tendon"},
	{inActuator(`<position joint="j" inheritrange="1"/>`), "position", "inheritrange"},
	{inActuator(`<position joint="j" kv="1" dampratio="1"/>`), "position", "cannot both"},
	{`<keyframe><key qpos="0 0 0 0 0 0"/></keyframe>`, "key", "at most 5"},
}

func TestWhatIsMalformedIsRefused(t *testing.T) { checkRefused(t, malformed) }

func TestWhatIsNoModelIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"":                      "no XML element",
		`{"bodies": []}`:        "no XML element",
		`<robot name="urdf"/>`:  "starts with <mujoco>",
		"<mujoco><worldbody>":   "unexpected EOF",
		"<mujoco/><worldbody/>": "after the end of <mujoco>",
		"<mujoco><!-- open":     "malformed XML",
	} {
		_, err := loadText(text)
		checkRefusal(t, err, "model.xml, line 1: ", cause)
	}
	if _, err := Load(fstest.MapFS{}, "absent.xml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gives %v", err)
	}
	_, err := Load(shared, "dm_control/finger.xml")
	checkRefusal(t, err, "finger.xml, line 6: <option>: ", "elliptic")
}

func TestALimitIsTheMostThatLoads(t *testing.T) {
	const hinged = `<body><joint/><geom size="1" contype="0"/></body>`
	repeated := func(wrap func(string) string, text string) func(int) string {
		return func(n int) string { return wrap(strings.Repeat(text, n)) }
	}
	nested := func(n int) string { return inWorld(strings.Repeat("<body>", n) + strings.Repeat("</body>", n)) }
	padded := func(n int) string { return strings.Repeat(" ", n) }
	touching := func(n int) string { // 64 geoms against each of n others
		return inWorld(strings.Repeat(`<geom size="1"/>`, 64)) + inBody(`<joint/>`+strings.Repeat(`<geom size="1"/>`, n))
	}
	for _, c := range []struct {
		text  func(int) string
		most  int
		cause string
	}{
		{repeated(inWorld, hinged), MaxDofs, "at most 64 degrees of freedom"},
		{repeated(inWorld, "<body/>"), MaxCount - 1, "at most 1024 bodies"},
		{repeated(inWorld, `<geom size="1"/>`), MaxCount, "at most 1024 geoms"},
		{repeated(inWorld, `<site/>`), MaxCount, "at most 1024 sites"},
		{touching, MaxPairs / 64, "at most 4096 pairs"},
		{nested, MaxDepth - 2, "at most 128 deep"},
		{padded, MaxBytes - len("<mujoco></mujoco>"), "at most 4 MiB"},
	} {
		if _, err := loadText(fmt.Sprintf("<mujoco>%s</mujoco>", c.text(c.most))); err != nil {
			t.Error(err)
		}
		_, err := loadText(fmt.Sprintf("<mujoco>%s</mujoco>", c.text(c.most+1)))
		checkRefusal(t, err, "model.xml", c.cause)
	}
}
