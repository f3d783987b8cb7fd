package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

func TestANewRobotStandsAndItsPolicyCarriesItsModel(t *testing.T) {
	go1 := must(filepath.Abs(sharedtest.Path(t, "mujoco/playground/go1")))
	t.Chdir(t.TempDir())
	status, _, stderr := call(t, "train", "ppo-quadruped", "--frames", "16", "--set", "env.num_envs=16", "--set", "meta.rigorous_eval=1", "--out", "run",
		"--env-arg", "xml_file="+filepath.Join(go1, "scene_mjx_feetonly_flat_terrain.xml"), "--env-arg", "keyframe=home",
		"--env-arg", "healthy_z_range=0.2,0.4", "--env-arg", "reset_noise_scale=0.01", "--env-arg", "max_episode_steps=50")
	if status != 0 {
		t.Fatal(stderr)
	}
	policy := filepath.Join("run", "model", "ppo_quadruped_t0_s0", "params.safetensors")
	var output evalOutput
	_, stdout, _ := call(t, "eval", policy, "--episodes", "32", "--json")
	must(0, json.Unmarshal([]byte(stdout), &output))
	if r := output.Results[0]; r.metric("avg_episode_length") != 50 || len(r.Robustness) != 2 {
		t.Errorf("got %+v", r)
	}

	call(t, "eval", policy, "--episodes", "32", "--out", "table.csv")
	if table := string(must(os.ReadFile("table.csv"))); !strings.Contains(table, ",Ant-v5 scene_mjx_feetonly_flat_terrain.xml#") {
		t.Errorf("the robot passes for the ant: %s", table)
	}

	_, stdout, stderr = call(t, "eval", policy, "--episodes", "32", "--env-arg", "keyframe=", "--env-arg", "xml_file="+filepath.Join(go1, "go1_mjx_feetonly.xml"))
	if !strings.Contains(stdout, "Mean return against mass_scale\n0.8 to 0.9 ") || !strings.Contains(stderr, "no ground") {
		t.Error(stdout, stderr)
	}
}

func TestRobotsWhoseFilesHaveOneNameAreTwoTasks(t *testing.T) {
	pole := string(must(os.ReadFile(sharedtest.Path(t, "mujoco/gymnasium/inverted_pendulum.xml"))))
	t.Chdir(logFolder(t, "short/m.xml", pole, "long/m.xml", strings.Replace(pole, `0.001 0 0.6"`, `0.001 0 0.9"`, 1)))
	for _, robot := range []string{"short", "long"} {
		callJSON[trained](t, "train", "ppo-invertedpendulum", "--frames", "16", "--set", "env.num_envs=16", "--set", "meta.rigorous_eval=1",
			"--out", "runs/"+robot, "--env-arg", "xml_file="+robot+"/m.xml")
	}
	callJSON[evaluated](t, "eval", "runs", "--episodes", "2", "--out", "table.csv")
	for _, logs := range []string{"runs", "table.csv"} {
		got, _ := callJSON[struct{ Runs []struct{ Task string } }](t, "analyze", logs)
		if len(got.Runs) != 2 || got.Runs[0].Task == got.Runs[1].Task || !strings.HasPrefix(got.Runs[0].Task, "InvertedPendulum-v5 m.xml#") {
			t.Errorf("%s: %+v", logs, got.Runs)
		}
	}
	callJSON[trained](t, "train", "--resume", "runs/long", "--frames", "32")
}
