package models

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/train"
)

func TestAModelIsOfferedTheTasksThatSuitItsRoot(t *testing.T) {
	const motor = `<actuator><motor joint="knee" ctrlrange="-1 1"/></actuator>`
	for _, c := range []struct {
		root, actuators string
		tasks           []string
		heights         any
	}{
		{`<freejoint/>`, motor, []string{"Ant-v5", "Humanoid-v5"}, []float64{0.25, 1}},
		{`<freejoint/>`, "", nil, []float64{0.25, 1}},
		{`<joint type="slide" axis="1 0 0"/>`, motor, []string{"HalfCheetah-v5"}, nil},
		{`<joint type="slide" axis="1 0 0" range="-1 1"/>`, motor, nil, nil},
		{`<joint/>`, motor, nil, nil},
	} {
		xml := `<mujoco><worldbody><body pos="0 0 .5">` + c.root + `<geom size=".1"/>
			<body pos=".3 0 0"><joint name="knee"/><geom size=".1"/></body></body></worldbody>` + c.actuators + `</mujoco>`
		model, err := load(fstest.MapFS{"robot/m.xml": {Data: []byte(xml)}}, "robot/m.xml")
		if err != nil {
			t.Fatal(err)
		}
		args := envArgs(model, mjcf.Key{Qpos: model.Qpos0})
		var tasks []string
		for _, offered := range tasksFor(model) {
			tasks = append(tasks, offered.Env)
			if spec, err := train.Preset(offered.Preset); err != nil || !bytes.Contains(spec.JSON(), []byte(offered.Env)) {
				t.Errorf("%s is no preset of %s: %v", offered.Preset, offered.Env, err)
			}
		}
		if !slices.Equal(tasks, c.tasks) {
			t.Errorf("%s is offered %v", c.root, tasks)
		}
		if args["xml_file"] != "m.xml" || args["frame_skip"] != 10 || !reflect.DeepEqual(args["healthy_z_range"], c.heights) {
			t.Errorf("%s has the arguments %v", c.root, args)
		}
	}
}
