// Package agent holds the learning algorithms, one to a file, and what they share: bodies that gather experience, memories,
// and networks.
//
// Environments, memories, networks and losses stay on a back end. The host decides the order of work, and reads back what a log
// shows. Its arithmetic follows the rule in nn's host.go, so a seed gives the same weights everywhere.
package agent

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/rollscope/rollscope/core/engine/hosted"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/archive"
)

// Agent is a set of networks and the bodies that train them.
type Agent struct {
	engine
	Bodies []*Body

	settings Settings
	worlds   []World
	seed     uint32
	info     ir.Info
	bodies   int
	networks []*network
}

// Place gives a body its world, by index, and a number that sets its random numbers apart from all others of the session.
type Place struct{ World, Number int }

// New compiles an agent with a body in each place, and draws its first weights.
func New(backend ir.Backend, settings Settings, worlds []World, places []Place, seed uint32) (*Agent, error) {
	a := &Agent{settings: settings, worlds: worlds, seed: seed, info: backend.Info(), bodies: len(places)}
	for _, place := range places {
		a.Bodies = append(a.Bodies, newBody(a, place))
	}
	var err error
	if a.machine, err = hosted.Load(backend, a.builder.Program()); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(uint64(seed), uint64(places[0].Number)<<32))
	for _, n := range a.networks {
		n.initialise(random)
	}
	for _, start := range a.starts {
		start()
	}
	for _, b := range a.Bodies {
		b.start()
	}
	if a.err != nil {
		return nil, cmp.Or(a.err, a.Close())
	}
	return a, nil
}

// Close frees the back end's memory. The bodies can still report afterwards.
func (a *Agent) Close() error {
	for _, b := range a.Bodies {
		b.catchUp()
	}
	return a.engine.Close()
}

// Archive lists everything on which further training depends.
func (a *Agent) Archive(ar archive.Archive) {
	ar.Fail(a.err)
	for _, n := range a.networks {
		n.archive(ar.In(n.name))
	}
	for i, b := range a.Bodies {
		b.archive(ar.In("body", i))
	}
	ar.Fail(a.err)
}

// Diverged is the error of a run whose numbers are no longer finite.
type Diverged struct {
	Frame int64
	What  string
}

func (d *Diverged) Error() string {
	return fmt.Sprintf("training diverged at frame %d: %s is no longer finite. "+
		"Try a lower learning rate (agent.net.optim_spec.lr) or a limit on the gradient (agent.net.clip_grad_val)", d.Frame, d.What)
}
