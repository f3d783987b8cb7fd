package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func runDevices(t *testing.T, args ...string) (status int, reports []deviceReport, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"devices", "--json"}, args...), console{&out, &errs})
	var printed struct{ Devices []deviceReport }
	if err := json.Unmarshal([]byte(out.String()), &printed); err != nil && status != exitWrongCall {
		t.Fatalf("%v in %q", err, out.String())
	}
	return status, printed.Devices, errs.String()
}

func TestDevicesListsEveryBackEndWithItsReason(t *testing.T) {
	status, reports, _ := runDevices(t)
	seen := map[string]bool{}
	for _, r := range reports {
		if seen[r.Backend] = true; r.Usable != (r.Reason == "") || r.Usable && r.Name == "" {
			t.Errorf("%+v", r)
		}
	}
	if status != 0 || len(seen) != 5 || !seen["cuda"] || !seen["opencl"] {
		t.Errorf("status %d, with %v", status, seen)
	}
}

func TestDevicesCheck(t *testing.T) {
	status, reports, stderr := runDevices(t, "--check", "--backend", "wasm")
	if status != 0 || len(reports) != 1 || len(reports[0].Checks) < 10 || reports[0].StepsPerSecond <= 0 {
		t.Fatalf("status %d: %+v\n%s", status, reports, stderr)
	}
	for _, check := range reports[0].Checks {
		if !check.Passed {
			t.Errorf("%+v", check)
		}
	}
}

func TestDevicesCheckFailsOnANamedBackEndThatIsUnusable(t *testing.T) {
	_, listed, _ := runDevices(t, "--backend", "cuda")
	if listed[0].Usable {
		t.Skip("needs hardware: a machine without CUDA")
	}
	if status, _, stderr := runDevices(t, "--check", "--backend", "cuda"); status != exitNoResult || !strings.Contains(stderr, "failed on cuda") {
		t.Errorf("status %d: %s", status, stderr)
	}
	if status, _, stderr := runDevices(t, "--backend", "metal"); status != exitWrongCall || !strings.Contains(stderr, `"metal"`) {
		t.Errorf("status %d: %s", status, stderr)
	}
}
