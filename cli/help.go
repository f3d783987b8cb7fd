package cli

import (
	"fmt"
	"runtime"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/release"
)

// version names the numerics too: two builds that have the same give the same bits.
func version() string {
	text := fmt.Sprintf("rollscope %s, numerics %d, training %d, %s %s/%s",
		release.Version(), ir.NumericsVersion, ir.TrainingVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if page == nil {
		text += ", without the page"
	}
	return text
}

type example struct{ purpose, command string }

// examples end each command's help. The tests run them.
var examples = map[string][]example{
	"": {
		{"Open the page.", "rollscope serve"},
		{"Train an agent, then evaluate it.", "rollscope train ppo-cartpole --out run && rollscope eval run"},
		{"Turn logs into a paper's figures and tables.", "rollscope analyze runs --out figures"},
	},
	"analyze": {
		{"Print tables of scores, with intervals.", "rollscope analyze runs"},
		{"Rebuild the figures and tables of a view saved from the page.", "rollscope analyze runs --view view.json --out figures"},
		{"Finish a figure for one column of a paper.", "rollscope analyze runs --out figures --width 3.25 --font serif --legend top-left --no-legend-n"},
		{"Write one page that opens offline.", "rollscope analyze runs --score best --html results.html"},
	},
	"train": {
		{"Train four seeds of a preset.", "rollscope train ppo-cartpole --sessions 4 --out run"},
		{"Make that run longer.", "rollscope train --resume run --frames 200000"},
		{"Change a setting, and keep every snapshot.", "rollscope train dqn-cartpole --set agent.algorithm.gamma=0.9 --snapshot-mode all"},
		{"Train in another environment, with a keyword of its own.", "rollscope train ppo-pendulum --env Hopper-v5 --env-arg healthy_reward=0.5"},
		{"Teach the humanoid a motion.", "rollscope train apg-mimic --motion walk"},
	},
	"spec": {
		{"List the presets.", "rollscope spec"},
		{"Save one to edit, then check it.", "rollscope spec dqn-cartpole > mine.json && rollscope spec mine.json"},
	},
	"eval": {
		{"Rank every policy under a folder.", "rollscope eval run"},
		{"Pick the best of many, dropping clear losers early.", "rollscope eval run --episodes 100000 --race"},
		{"Let a server do the work.", "rollscope eval run --server http://127.0.0.1:8080 --json"},
	},
	"export": {
		{"Write a snapshot for other programs.", "rollscope export policy.safetensors --out policy.onnx"},
	},
	"simulate": {
		{"Hold each control for five steps of the physics.", "rollscope simulate robot.xml --state s.npy --control u.npy --action-repeat 5 --out next.npy"},
	},
	"motion": {
		{"Retarget a motion to InsActor's character.", "rollscope motion walk --character smpl --out walk.npy"},
		{"Write a policy's episode for Blender.", "rollscope motion --policy backflip --out episode.bvh"},
	},
	"envs": {
		{"List the environments.", "rollscope envs"},
		{"See what --env-arg can set in one.", "rollscope envs Hopper-v5"},
	},
	"devices": {
		{"See what can be used, and why the rest cannot.", "rollscope devices"},
		{"Check a new GPU before trusting it.", "rollscope devices --check"},
	},
	"serve": {
		{"Open the page on a folder of logs and checkpoints.", "rollscope serve runs"},
		{"On another machine: it prints the SSH tunnel to open.", "rollscope serve --no-open --data rollscope-data"},
	},
	"worker": {
		{"Add this machine to a server that was given the same address.", "rollscope worker --nats nats://queue.example:4222"},
	},
	"jobs": {
		{"Leave a job running, and see how far it is.", "rollscope eval run --server http://127.0.0.1:8080 --detach && rollscope jobs"},
	},
	"jobs list":   {{"List the newest ten, for a script.", "rollscope jobs list --limit 10 --json"}},
	"jobs wait":   {{"Get a result, by the id that --detach printed.", "rollscope jobs wait ID"}},
	"jobs stop":   {{"Stop a job, and print what it had.", "rollscope jobs stop ID && rollscope jobs wait ID"}},
	"jobs delete": {{"Take a result, and free its space.", "rollscope jobs wait ID --out scores.csv && rollscope jobs delete ID"}},
	"completion": {
		{"For bash, to be read from ~/.bashrc.", "rollscope completion bash > rollscope.bash"},
		{"For zsh, to go in a folder of $fpath.", "rollscope completion zsh > _rollscope"},
		{"For fish, to go in ~/.config/fish/completions.", "rollscope completion fish > rollscope.fish"},
	},
}

func printHelp(options kong.HelpOptions, call *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, call); err != nil {
		return err
	}
	path := ""
	if selected := call.Selected(); selected != nil {
		path = selected.Path()
	}
	fmt.Fprint(call.Stdout, "\nExamples:")
	for _, e := range examples[path] {
		fmt.Fprintf(call.Stdout, "\n  # %s\n  %s\n", e.purpose, e.command)
	}
	return nil
}
