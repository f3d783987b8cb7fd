package policy

import (
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
)

func sampleTask(t *testing.T) *Task {
	file, err := os.ReadFile("../sim/character/testdata/hopper.json")
	if err != nil {
		t.Fatal(err)
	}
	c, err := character.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	frame := func(x float32) []float32 { return slices.Repeat([]float32{x}, c.Width()) }
	return &Task{Character: c, WindowGap: 2, Clips: []*motion.Clip{
		{Name: "hop", Frames: [][]float32{frame(1), frame(2), frame(3)}, Cycle: 2, Travel: [2]float32{0.5, -0.25}, Eased: [][]float32{frame(4)}},
		{Name: "stand", Frames: [][]float32{frame(5), frame(6)}},
	}}
}

func TestVersion1TaskOpens(t *testing.T) {
	file, err := os.ReadFile("testdata/version1_task.bin")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range [][]byte{file, (Assets{Task: sampleTask(t)}).Encode()} {
		if got, err := DecodeAssets(file); err != nil || !reflect.DeepEqual(got.Task, sampleTask(t)) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	if _, err := DecodeAssets(sample().Encode()); err == nil {
		t.Error("a policy was read as a task")
	}
}
