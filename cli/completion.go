package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

//go:embed completion
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (s *completionCommand) Run(c console) error {
	script, err := completionScripts.ReadFile("completion/" + s.Shell)
	if err == nil {
		_, err = c.out.Write(script)
	}
	return err
}

// completeCommand answers the scripts, which offer file names when it prints nothing.
type completeCommand struct {
	Words []string `arg:""` // of the line up to the cursor, from the program's name to the word being typed, which may be empty
}

func (s *completeCommand) Run(c console, call *kong.Context) error {
	words := s.Words[min(1, len(s.Words)-1):]
	typed := words[len(words)-1]
	for _, word := range candidates(call.Model.Node, words[:len(words)-1], typed) {
		if strings.HasPrefix(word, typed) {
			fmt.Fprintln(c.out, word)
		}
	}
	return nil
}

// candidates lists what may come after the words before, in the place of typed.
func candidates(command *kong.Node, before []string, typed string) (words []string) {
	var awaited *kong.Flag
	arguments := 0
	for _, word := range before {
		child := slices.IndexFunc(command.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case word == "=": // bash makes three words of --flag=value
		case awaited != nil:
			awaited = nil
		case strings.HasPrefix(word, "-"):
			awaited = flagWithValue(command, word)
		case child >= 0:
			command = command.Children[child]
		default:
			arguments++
		}
	}
	switch name, _, joined := strings.Cut(typed, "="); {
	case awaited != nil:
		return choices(awaited.Value)
	case joined && flagWithValue(command, name) != nil:
		for _, choice := range choices(flagWithValue(command, name).Value) {
			words = append(words, name+"="+choice)
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			words = append(words, "--"+flag.Name)
		}
	case arguments < len(command.Positional):
		return choices(command.Positional[arguments])
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				words = append(words, child.Name)
			}
		}
	}
	return words
}

func flagWithValue(command *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if word == "--"+flag.Name && !flag.IsBool() {
			return flag
		}
	}
	return nil
}

// choices lists the values of a flag or an argument, where they are few.
func choices(v *kong.Value) (names []string) {
	switch {
	case v.Name == "preset-or-spec":
		return train.Presets()
	case v.Name == "env":
		return envs.IDs()
	case v.Name == "backend":
		return device.Names()
	case v.Name == "snapshot-mode":
		for _, mode := range policy.Modes {
			names = append(names, string(mode))
		}
	case v.Enum != "":
		return v.EnumSlice()
	case v.Flag != nil && v.Flag.PlaceHolder != "" && v.Flag.PlaceHolder == strings.ToLower(v.Flag.PlaceHolder):
		return strings.Split(v.Flag.PlaceHolder, "|") // such as final|best|auc, and unlike FILE
	}
	return names
}
