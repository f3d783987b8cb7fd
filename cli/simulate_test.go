package cli

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
)

// lift is 2 kg on a vertical rail, with a motor.
const lift = `<mujoco><option timestep="0.01"/><worldbody><body><joint name="z" type="slide"/><geom size="1" mass="2"/></body></worldbody>
<actuator><motor joint="z"/></actuator></mujoco>`

func simulate(t *testing.T, model string, states, controls []byte, flags ...string) (status int, stderr string) {
	for name, content := range map[string][]byte{"m.xml": []byte(model), "s.npy": states, "u.npy": controls} {
		must(0, os.WriteFile(name, content, 0o666))
	}
	status, _, stderr = call(t, append([]string{"simulate", "m.xml", "--state", "s.npy", "--control", "u.npy", "--out", "out.npy"}, flags...)...)
	return status, stderr
}

func TestSimulateFollowsNewton(t *testing.T) {
	t.Chdir(t.TempDir())
	forces := []float32{0, 0, 30, -10, 1e15, 0}
	status, stderr := simulate(t, lift, npy.Encode([]int{2}, []float32{1, 3}), npy.Encode([]int{3, 2, 1}, forces), "--action-repeat", "5")
	if status != 0 || !strings.Contains(stderr, "1 of 3 sequences blew up") {
		t.Fatal(status, stderr)
	}
	out := must(npy.Parse(must(os.ReadFile("out.npy"))))
	for n := range 2 {
		z, v := 1.0, 3.0
		for step := range 2 {
			for range 5 {
				v += 0.01 * (float64(forces[2*n+step])/2 - 9.81)
				z += 0.01 * v
			}
			if !(math.Abs(out.At(n, step, 0)-z)+math.Abs(out.At(n, step, 1)-v) < 1e-5) {
				t.Errorf("sequence %d, step %d: got %v and %v, want %v and %v", n, step, out.At(n, step, 0), out.At(n, step, 1), z, v)
			}
		}
	}
	if out.String() != "[3, 2, 2]" || !math.IsNaN(out.At(2, 1, 0)) {
		t.Errorf("the result is %s, and ends in %v", out, out.At(2, 1, 0))
	}
	printed, _ := callJSON[simulated](t, "simulate", "m.xml", "--state", "s.npy", "--control", "u.npy", "--out", "out.npy")
	if printed.BlewUp != 1 || len(printed.Shape) != 3 || printed.Shape[0] != 3 {
		t.Errorf("it printed %+v", printed)
	}
}

func TestAnIncludeThatIsALinkOutOfTheFolderIsNamedSo(t *testing.T) {
	outside := logFolder(t, "lift.xml", lift)
	t.Chdir(t.TempDir())
	must(0, os.Symlink(filepath.Join(outside, "lift.xml"), "lift.xml"))
	status, stderr := simulate(t, `<mujoco><include file="lift.xml"/></mujoco>`, nil, nil)
	if status != 1 || !strings.Contains(stderr, "line 1: <include>: lift.xml is reached by a link") {
		t.Error(status, stderr)
	}
}

func TestSimulateTakesAModelWithNoActuator(t *testing.T) {
	t.Chdir(t.TempDir())
	passive := strings.Replace(lift, `<motor joint="z"/>`, "", 1)
	if status, stderr := simulate(t, passive, npy.Encode([]int{2}, []float32{0, 0}), npy.Encode([]int{100, 0}, nil)); status != 0 {
		t.Fatal(stderr)
	}
	if v := must(npy.Parse(must(os.ReadFile("out.npy")))).At(0, 99, 1); math.Abs(v+9.81) > 1e-4 {
		t.Errorf("it falls at %v after a second", v)
	}
}

func TestSimulateNamesWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	zeros := func(size int, shape ...int) []byte { return npy.Encode(shape, make([]float32, size)) }
	state, control := zeros(2, 1, 2), zeros(1, 1, 1, 1)
	for _, c := range []struct {
		model            string
		states, controls []byte
		flag, want       string
	}{
		{lift, zeros(3, 1, 3), control, "--backend=auto", "[N, 2]"},
		{lift, state, zeros(2, 1, 1, 2), "--backend=auto", "[N, T, 1]"},
		{lift, zeros(4, 2, 2), zeros(3, 3, 1, 1), "--backend=auto", "2 states and 3 sequences"},
		{lift, zeros(40000, 20000, 2), zeros(20000, 20000, 1), "--backend=auto", "over the limit"},
		{lift, npy.Encode([]int{2}, []float32{0, float32(math.NaN())}), control, "--backend=auto", "sequence 0 has NaN"},
		{lift, state, control, "--action-repeat=0", "1 to 1000 time steps"},
		{lift, state, control, "--out=u.npy", "it is an input"},
		{"<mujoco>\n<include file='../m.xml'/></mujoco>", state, control, "--backend=auto", "m.xml, line 2: <include>"},
	} {
		if status, stderr := simulate(t, c.model, c.states, c.controls, c.flag); status == 0 || !strings.Contains(stderr, c.want) {
			t.Errorf("got %d and %q, want %q", status, stderr, c.want)
		}
	}
}
