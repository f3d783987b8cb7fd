package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

func visibleCommands(n *kong.Node) []*kong.Node {
	all := []*kong.Node{n}
	for _, child := range n.Children {
		if !child.Hidden {
			all = append(all, visibleCommands(child)...)
		}
	}
	return all
}

func TestTheCommandLineKeepsItsPromises(t *testing.T) {
	var lines []string
	for _, command := range visibleCommands(newParser().Model.Node) {
		usage := command.FullPath()
		for _, argument := range command.Positional {
			usage += " " + argument.Summary()
		}
		lines = append(lines, usage)
		for _, flag := range command.Flags {
			line := command.FullPath() + " --" + flag.Name
			for _, trait := range []struct {
				holds bool
				text  string
			}{
				{!flag.IsBool(), "VALUE"}, {flag.IsSlice(), "repeatable"}, {flag.Required, "required"},
				{flag.HasDefault, "default=" + flag.Default}, {len(flag.Envs) > 0, "$" + strings.Join(flag.Envs, " $")},
			} {
				if trait.holds {
					line += " " + trait.text
				}
			}
			lines = append(lines, line)
		}
	}
	sharedtest.Promised(t, "testdata/flags.txt", lines)
}

func TestEachCommandsHelpEndsWithExamplesOfIt(t *testing.T) {
	for _, command := range visibleCommands(newParser().Model.Node) {
		status, stdout, stderr := call(t, append(strings.Fields(command.Path()), "--help")...)
		_, shown, _ := strings.Cut(stdout, "\nExamples:\n")
		if status != 0 || stderr != "" || !strings.Contains(shown, command.FullPath()) || strings.Contains(stdout, "__complete") {
			t.Errorf("%s: status %d\n%s%s", command.FullPath(), status, stdout, stderr)
		}
	}
}

func TestVersionNamesTheReleaseAndTheNumerics(t *testing.T) {
	status, stdout, stderr := call(t, "--version")
	if status != 0 || stderr != "" || !regexp.MustCompile(`^rollscope \d+\.\d+\.\d+.*, numerics \d+, training \d+, go.*, without the page\n$`).MatchString(stdout) {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
}

// completions maps what has been typed to what is offered. Where nothing is, the shell offers files.
var completions = map[string]string{
	"e":                                "eval export envs",
	"_":                                "",
	"jobs --token list ":               "list wait stop delete",
	"jobs wait --":                     "--help --version --server --token --out --json",
	"completion ":                      "bash zsh fish",
	"train --search sac-p":             "sac-pendulum",
	"train sac-pendulum sac":           "",
	"train --out sac":                  "",
	"train --snapshot-mode gap_":       "gap_and_last gap_overwrite",
	"eval run --ra":                    "--race",
	"eval run --env Pen":               "Pendulum-v0 Pendulum-v1",
	"eval run --backend=c":             "--backend=cpu --backend=cuda",
	"eval run --backend = c":           "cpu cuda",
	"analyze --score ":                 "final best auc",
	"analyze --view ":                  "",
	"analyze --no-such-flag --help -z": "",
}

func TestCompletionOffersCommandsFlagsAndValues(t *testing.T) {
	for typed, want := range completions {
		status, stdout, stderr := call(t, append([]string{"__complete", "rollscope"}, strings.Split(typed, " ")...)...)
		if got := strings.Join(strings.Fields(stdout), " "); status != 0 || got != want {
			t.Errorf("%q: status %d, %q, want %q: %s", typed, status, got, want, stderr)
		}
	}
}

func TestEachShellRunsItsCompletionScript(t *testing.T) {
	dir := t.TempDir()
	must(0, os.Symlink(must(os.Executable()), filepath.Join(dir, "rollscope")))
	// Only fish can complete a line without a terminal. The others are given the variables that theirs would set.
	for shell, script := range map[string]string{
		"bash": `. ./script; COMP_WORDS=(rollscope analyze --score ""); COMP_CWORD=3
			$(complete -p rollscope | sed 's/.*-F //'); echo "${COMPREPLY[@]}"`,
		"zsh": `compdef() { completer=$1 }; compadd() { print ${(P)2} }; . ./script
			words=(rollscope analyze --score ""); CURRENT=4; $completer`,
		"fish": `source script; complete -C 'rollscope analyze --score '`,
	} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skipf("needs %s", shell)
			}
			_, completion, _ := call(t, "completion", shell)
			must(0, os.WriteFile(filepath.Join(dir, "script"), []byte(completion), 0o600))
			command := exec.CommandContext(t.Context(), shell, "-c", script)
			command.Dir = dir
			command.Env = append(command.Environ(), "ROLLSCOPE_TEST_MAIN=command", "HOME="+dir,
				fmt.Sprintf("PATH=%s%c%s", dir, os.PathListSeparator, os.Getenv("PATH")))
			said, err := command.CombinedOutput()
			if got := strings.Join(strings.Fields(string(said)), " "); err != nil || got != "final best auc" && got != "auc best final" {
				t.Errorf("%v: %s", err, said)
			}
		})
	}
}
