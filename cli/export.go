package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/policy/exchange"
)

type exportCommand struct {
	Policy string `arg:"" help:"A policy file: ours, Stable-Baselines3 or ONNX."`
	Out    string `required:"" placeholder:"FILE.onnx" help:"The file to write."`
	importFlags
}

func (e *exportCommand) Validate() error {
	if e.Out != "" && !strings.EqualFold(filepath.Ext(e.Out), ".onnx") {
		return errors.New("--out must end in .onnx")
	}
	return nil
}

func (e *exportCommand) Run(ctx context.Context, c console) error {
	defer e.trusted().usePython(ctx, c, e.Env)()
	if err := checkEnv(e.Env); err != nil {
		return err
	}
	if err := checkOutput("--out", e.Out, outputKind{"a model from export", exchange.IsExport}, e.Policy); err != nil {
		return err
	}
	if held := findPolicies(c, []string{e.Policy}); len(held) > 0 && held[0] != e.Policy {
		return wrongCall{fmt.Errorf("%s is a folder or a zipped run: name one policy in it, such as %s", e.Policy, held[len(held)-1])}
	}
	options, err := e.options()
	if err != nil {
		return err
	}
	read, err := readPolicy(e.Policy, options)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Policy, err)
	}
	for _, notice := range read.Notices {
		c.warn("%s: %s", e.Policy, notice)
	}
	p := read.Policy
	p.SetDefinition(p.Definition().With(e.Env, nil))
	model, err := exchange.ONNX(p, read.Notices...)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Policy, err)
	}
	if err := saveFile(e.Out, model); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.out, "Wrote %s, which maps an observation of %s to the greedy action.\n", plain.Visible(e.Out), p.Env)
	return err
}
