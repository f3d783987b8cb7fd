//go:build linux

package main

import (
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/core/format/npy"
)

// slider is a body with one degree of freedom, which touches nothing.
const slider = `<body><joint name="j#" type="slide"/><geom size=".1" contype="0" conaffinity="0"/></body>`

// model has so many sliders, and then more of the world and other sections.
func model(sliders int, world, sections string) string {
	return "<mujoco><worldbody>" + series(sliders, slider, "\n") + world + "</worldbody>" + sections + "</mujoco>\n"
}

func (t *trial) zeros(name string, rows, columns int) string {
	return t.write(name, string(npy.Encode([]int{rows, columns}, make([]float32, rows*columns))))
}

// simulate takes two steps of a model whose joints all have one degree of freedom.
func (t *trial) simulate(xml string, dofs, actuators int, flags ...string) {
	t.finish(append([]string{
		"simulate", t.write("model.xml", xml), "--out=out.npy",
		"--state", t.zeros("state.npy", 1, 2*dofs), "--control", t.zeros("control.npy", 2, actuators),
	}, flags...)...)
}

// many tries a model with n of an element, less those that it has anyway, inside the section that the format names.
func many(element string, anyway int, section string) func(*trial, int) {
	return func(t *trial, n int) {
		t.simulate(model(1, "", fmt.Sprintf(section, series(n-anyway, element, "\n"))), 1, n*strings.Count(element, "<motor"))
	}
}

// touching has a sphere on each of a few sliders, which can touch so many pairs of fixed spheres and themselves nothing else.
func touching(t *trial, pairs int) {
	const sliders = 8
	var contacts strings.Builder
	for i := range pairs {
		fmt.Fprintf(&contacts, `<pair geom1="moving%d" geom2="fixed%d"/>`+"\n", i%sliders, i/sliders)
	}
	world := series(sliders, `<body pos="0 # 0"><joint type="slide"/><geom name="moving#" size=".1" contype="0" conaffinity="0"/></body>`, "\n") +
		series(pairs/sliders+1, `<geom name="fixed#" pos="# 0 1" size=".1" contype="0" conaffinity="0"/>`, "\n")
	t.simulate(model(0, world, "<contact>"+contacts.String()+"</contact>"), sliders, 0)
}

const world = "<worldbody>%s</worldbody>"

var modelLimits = []limit{
	{"model, bytes", 4 << 20, "at most 4 MiB", func(t *trial, n int) { t.simulate(padded(model(1, "", ""), n), 1, 0) }},
	{"model files", 64, "at most 64 files", func(t *trial, n int) {
		for i := range n - 1 {
			t.write(fmt.Sprint(i, ".xml"), "<mujoco><worldbody><site/></worldbody></mujoco>")
		}
		t.simulate(model(1, "", series(n-1, `<include file="#.xml"/>`, "")), 1, 0)
	}},
	{"model levels", 128, "at most 128 deep", func(t *trial, n int) { // with <mujoco> and <worldbody>
		t.simulate(model(1, strings.Repeat("<body>", n-2)+strings.Repeat("</body>", n-2), ""), 1, 0)
	}},
	{"model degrees of freedom", 64, "at most 64 degrees", func(t *trial, n int) { t.simulate(model(n, "", ""), n, 0) }},
	{"model bodies", 1024, "at most 1024 bodies", many("<body/>", 2, world)},
	{"model geoms", 1024, "at most 1024 geoms", many(`<geom size=".1"/>`, 1, world)},
	{"model sites", 1024, "at most 1024 sites", many("<site/>", 0, world)},
	{"model tendons", 1024, "at most 1024 tendons", many(`<fixed range="-1 1#"><joint joint="j0" coef="1"/></fixed>`, 0, "<tendon>%s</tendon>")},
	{"model actuators", 1024, "at most 1024 actuators", many(`<motor joint="j0"/>`, 0, "<actuator>%s</actuator>")},
	{"model keyframes", 1024, "at most 1024 keyframes", many("<key/>", 0, "<keyframe>%s</keyframe>")},
	{"model default classes", 1024, "at most 1024 default classes", many(`<default class="c#"/>`, 1, "<default>%s</default>")},
	{"model contacts", 1200, "limit of 1200", touching},
	{"model steps of a control", 1000, "1 to 1000", func(t *trial, n int) { t.simulate(model(1, "", ""), 1, 0, fmt.Sprint("--action-repeat=", n)) }},
	{"model results, in 500,000s of numbers", 500, "limit of 250000000", func(t *trial, n int) {
		t.finish("simulate", t.write("model.xml", model(1, "", "")), "--out=out.npy",
			"--state", t.zeros("state.npy", n, 2), "--control", t.zeros("control.npy", 250_000, 0))
	}},
}
