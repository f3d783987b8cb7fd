package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

// A documented command is one that a page of the manual, or the help, shows.
type documented struct {
	words []string // from the program's name
	into  string   // the file that takes its output, if any
	runs  bool     // false in a console block, which is for what a test cannot run
}

func (d documented) isOurs() bool { return filepath.Base(d.words[0]) == "rollscope" }

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```")
	prompted    = regexp.MustCompile(`(?m)^ *\$ ((?:.*\\\n)*.*)`)
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'";()])+|[;()]`)
	quoted      = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
	assignment  = regexp.MustCompile(`^\w+=`)
)

// commandsIn reads as much of the shell's language as a manual needs: quotes, comments, lists, pipes and > FILE.
func commandsIn(script string, runs bool) (commands []documented) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		words := shellWord.FindAllString(line, -1)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		command, previous := documented{runs: runs}, ""
		for _, word := range append(words, ";") {
			switch text := quoted.ReplaceAllString(word, "$1$2"); {
			case slices.Contains([]string{";", "&&", "||", "|", "&", "(", ")"}, word):
				if command.words != nil {
					commands = append(commands, command)
				}
				command = documented{runs: runs}
			case previous == ">":
				command.into = text
			case word != ">" && (command.words != nil || !assignment.MatchString(word)):
				command.words = append(command.words, text)
			}
			previous = word
		}
	}
	return commands
}

// manual has the commands of each page, and those of each command's help.
func manual(t *testing.T) map[string][]documented {
	all := map[string][]documented{}
	for _, name := range sharedtest.Manual(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(sharedtest.Root, name)))), -1) {
			switch kind, text := block[1], block[2]; kind {
			case "sh", "make", "":
				all[name] = append(all[name], commandsIn(text, true)...)
			case "console":
				for _, typed := range prompted.FindAllStringSubmatch(text, -1) {
					all[name] = append(all[name], commandsIn(typed[1], false)...)
				}
			case "bash", "shell":
				t.Errorf("%s: commands go in a block of sh or of console, and not of %s", name, kind)
			}
		}
	}
	for path, shown := range examples {
		for _, e := range shown {
			runs := path != "worker" && !strings.Contains(e.command, "--check") // these have long tests of their own
			all[path+" --help"] = append(all[path+" --help"], commandsIn(e.command, runs)...)
		}
	}
	return all
}

func parseOnly(args []string) (*kong.Context, error) {
	answered := false
	call, err := newParser(kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) { answered = true })).Parse(args)
	if answered {
		return &kong.Context{}, nil
	}
	return call, err
}

func TestTheManualsCommandsAreWellFormed(t *testing.T) {
	makefile := string(must(os.ReadFile(filepath.Join(sharedtest.Root, "Makefile"))))
	checked := 0
	for name, commands := range manual(t) {
		for _, command := range commands {
			if command.isOurs() {
				checked++
				if _, err := parseOnly(command.words[1:]); err != nil {
					t.Errorf("%s: %s: %v", name, command.words, err)
				}
			}
			for _, target := range command.words[1:] {
				if command.words[0] == "make" && !assignment.MatchString(target) && !strings.Contains(makefile, "\n"+target+":") {
					t.Errorf("%s: make has no target %s", name, target)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d commands were found", checked)
	}
}
