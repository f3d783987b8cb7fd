package mujoco

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/scene"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func near(got, want, tolerance float32) bool {
	return math.Abs(float64(got-want)) <= float64(tolerance)*(1+math.Abs(float64(want)))
}

func TestPosesAndShovesAreMuJoCos(t *testing.T) {
	folders := map[string]fs.FS{"own": os.DirFS("testdata"), "gymnasium": mjcf.Builtin}
	for name, rows := range sharedtest.Arrays(t, "testdata/poses.npz") {
		s := must(New(must(mjcf.Load(folders[path.Dir(name)], path.Base(name)+".xml")), Keeps{}))
		width, bodies := s.StateSize(), len(s.Model.Bodies)
		var states []float32
		var rest [][]float32
		for n := range rows.Shape[1] {
			row := make([]float32, rows.Shape[2])
			for i := range row {
				row[i] = float32(rows.At(0, n, i))
			}
			states, rest = append(states, row[:width]...), append(rest, row[width:])
		}
		poser := must(s.Scene().NewPoser(enginetest.Fastest(), width, s.Pose))
		poses := slices.Collect(slices.Chunk(must(poser.Poses(states)), 7*bodies))
		if err := poser.Close(); err != nil || len(poses) != len(rest) {
			t.Fatalf("%s: %d poses, %v", name, len(poses), err)
		}
		for n, want := range rest {
			if !samePose(poses[n], want, bodies) {
				t.Errorf("%s, state %d: the pose is %v, and MuJoCo's %v", name, n, poses[n], want[:7*bodies])
			}
			state := make([]graph.Float, width)
			for i := range state {
				state[i] = graph.Const(float64(states[n*width+i]))
			}
			for i, v := range s.Load(state).Shove(bodies-1, fixed([3]float64{0.3, -0.2, 0.1})) {
				if got := float32(expr(v).Type.Value(expr(v).Imm)); !near(got, want[7*bodies+i], 1e-3) {
					t.Errorf("%s, state %d: after a shove qvel[%d] is %g, and MuJoCo's %g", name, n, i, got, want[7*bodies+i])
				}
			}
		}
	}
}

// samePose lets a quaternion have either sign.
func samePose(got, want []float32, bodies int) bool {
	alike := func(a, b []float32, sign float32) bool {
		return slices.EqualFunc(a, b[:len(a)], func(x, y float32) bool { return near(sign*x, y, 1e-5) })
	}
	for at := 3 * bodies; at < len(got); at += 4 {
		if !alike(got[at:at+4], want[at:], 1) && !alike(got[at:at+4], want[at:], -1) {
			return false
		}
	}
	return alike(got[:3*bodies], want, 1)
}

func written(xml string) *Simulator {
	return must(New(must(mjcf.Load(fstest.MapFS{"m.xml": {Data: []byte(xml)}}, "m.xml")), Keeps{}))
}

func TestAModelFallsAsGalileoSays(t *testing.T) {
	s := written(`<mujoco><option integrator="RK4"/><worldbody><body pos="0 0 1"><freejoint/><geom size=".1"/></body></worldbody>
		<keyframe><key name="thrown" qpos="0 0 2 1 0 0 0" qvel="3 0 0 0 0 0"/></keyframe></mujoco>`)
	poses, seconds, err := s.Fall(t.Context(), enginetest.Fastest(), must(s.Model.Start("thrown")))
	if err != nil || seconds != 0.016 || len(poses) != 14*251 {
		t.Fatalf("%d numbers, %g s apart: %v", len(poses), seconds, err)
	}
	for frame, pose := range slices.Collect(slices.Chunk(poses, 14)) {
		if at := float32(frame) * 0.016; !near(pose[3], 3*at, 1e-4) || !near(pose[5], 2-9.81*at*at/2, 1e-3) {
			t.Fatalf("after %g s it is at %v", at, pose[3:6])
		}
	}
}

func TestASceneHasStandInsForMeshes(t *testing.T) {
	drawn := written(`<mujoco><asset><mesh file="hull.stl"/></asset><worldbody>
		<geom type="plane" size="0 0 1" pos="0 0 -.5"/>
		<body name="post"><geom size=".1" rgba="1 0 0 1"/><geom size=".2" rgba="1 0 0 0"/></body>
		<body pos="0 0 1"><freejoint/><geom size=".3" group="3"/><geom type="mesh" mesh="hull" contype="0" conaffinity="0" mass="0"/>
			<body pos="0 .4 0"><joint/><geom size=".1"/></body></body>
	</worldbody></mujoco>`).Scene()
	if *drawn.Floor != -0.5 || !drawn.Roams || drawn.Root != 2 || len(drawn.Bodies[0].Geoms) != 0 {
		t.Errorf("%+v", drawn)
	}
	post, hull, limb := drawn.Bodies[1], drawn.Bodies[2], drawn.Bodies[3]
	if post.Mass != 0 || len(post.Geoms) != 1 || *post.Geoms[0].RGBA != [4]float64{1, 0, 0, 1} {
		t.Errorf("the post is %+v", post)
	}
	bone := scene.Capsule([3]float64{}, [3]float64{0, 0.4, 0}, hull.StandIns[1].Size[0])
	if hull.Geoms[0].Mesh.Path != "hull.stl" || hull.StandIns[0].Size[0] != 0.3 || hull.StandIns[1] != bone {
		t.Errorf("the hull is %+v", hull)
	}
	if limb.Mass == 0 || limb.Geoms[0].RGBA != nil || limb.StandIns != nil {
		t.Errorf("the limb is %+v", limb)
	}
}
