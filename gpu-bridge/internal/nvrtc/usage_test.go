package nvrtc

import (
	"maps"
	"testing"
)

func TestAKernelAnswersForItsFunctionsSpills(t *testing.T) {
	const log = `ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'k_advance_1' for 'sm_90'
ptxas info    : Function properties for k_advance_1
ptxas         .     8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 243 registers, used 1 barriers
ptxas info    : Function properties for stage_0
ptxas         .     16 bytes stack frame, 40 bytes spill stores, 44 bytes spill loads
ptxas info    : Compiling entry function 'k_reset_0' for 'sm_90'
ptxas info    : Function properties for k_reset_0
ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 54 registers, used 0 barriers
`
	want := map[string]Usage{"k_advance_1": {Registers: 243, StackBytes: 24, SpillBytes: 44}, "k_reset_0": {Registers: 54}}
	if got := readUsage(log); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
