// Package conform checks that a back end gives the reference's bits. Tests, self-tests and `rollscope devices --check` share it.
package conform

import (
	"errors"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
)

// Case is a program, what its buffers start with, and the kernels to run.
type Case struct {
	Name    string
	Program *ir.Program
	Inputs  map[*ir.Buffer][]uint32
	Routine program.Routine
}

// Run returns what each buffer holds in the end: nothing for a Local one, and the same bits for every NaN.
func (c Case) Run(backend ir.Backend) (contents [][]uint32, err error) {
	m, err := backend.Load(c.Program)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	for b, words := range c.Inputs {
		if err := m.Write(b, 0, words); err != nil {
			return nil, err
		}
	}
	if err := c.Routine.Run(m); err != nil {
		return nil, err
	}
	contents = make([][]uint32, len(c.Program.Buffers))
	for i, b := range c.Program.Buffers {
		if b.Local {
			continue
		}
		contents[i] = make([]uint32, b.Words)
		if err := m.Read(b, 0, contents[i]); err != nil {
			return nil, err
		}
		for at, word := range contents[i] {
			if math.IsNaN(b.Type.Value(word)) {
				contents[i][at] = 0x7fc00000
			}
		}
	}
	return contents, nil
}

// Check runs the case on backend and on the reference, and names the first word in which they differ.
func (c Case) Check(backend ir.Backend) error {
	want, err := c.Run(reference.Backend{})
	if err != nil {
		return err
	}
	got, err := c.Run(backend)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	for i, b := range c.Program.Buffers {
		for at, word := range want[i] {
			if other := got[i][at]; other != word {
				return fmt.Errorf("%s: word %d of %s is %v (%#08x), and the reference gives %v (%#08x)",
					c.Name, at, b.Name, b.Type.Value(other), other, b.Type.Value(word), word)
			}
		}
	}
	return nil
}

// SelfTest checks every operation and every kind of step. The reference's share of it takes a few milliseconds.
func SelfTest(backend ir.Backend) error {
	if err := Operations().Check(backend); err != nil {
		return err
	}
	return Network([]int{3, 9, 2}, 1).Check(backend)
}
