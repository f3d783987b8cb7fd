// Package demo says what a lesson needs of an experiment, so that one service runs them all.
package demo

import (
	"hash"

	"github.com/rollscope/rollscope/core/sim/scene"
)

// Experiment is a learner in its world. What it does must depend on its Recipe alone: not on the machine, and not on when it
// is frozen or watched.
type Experiment interface {
	Outline() Outline
	// Step learns for one stride. If watch is set it also returns a transition that it made, where it makes any.
	Step(watch bool) (*Transition, error)
	// Measure gives the named quantities for a point of the curve. It is called once for each, with the snapshot of that moment.
	Measure(now Snapshot) (map[string]float64, error)
	Freeze() (Snapshot, error)
	// Remark comments on the curve so far.
	Remark(curve Curve, done bool) Remarks
	Close() error
}

// Recipe is all that an experiment is made from.
type Recipe struct {
	Seed       uint32
	Parameters map[string]any
	Measures   []string
	Tiles      [][]Tile // by row, if there is a grid
}

// Number is a parameter, or 0 if the lesson does not set it.
func (r Recipe) Number(name string) float64 {
	x, _ := r.Parameters[name].(float64)
	return x
}

// Tile is a kind of cell in a grid. Its reward is for a move that ends on it.
type Tile struct {
	Symbol string   `json:"symbol"`
	Label  string   `json:"label"`
	Kind   TileKind `json:"kind"`
	Reward float64  `json:"reward,omitempty"`
}

// TileKind says what a tile does.
type TileKind string

// The kinds of tile. An exit ends the episode.
const (
	Floor TileKind = "floor"
	Wall  TileKind = "wall"
	Start TileKind = "start"
	Exit  TileKind = "exit"
)

// Outline is what stays the same throughout a run.
type Outline struct {
	Scene          string       `json:"scene"`
	Total          int64        `json:"total"`
	Stride         int64        `json:"stride"`
	StepsPerSecond float64      `json:"stepsPerSecond"`
	Actions        []Action     `json:"actions"`
	Bodies         *scene.Scene `json:"bodies,omitempty"` // for the 3D view
}

// Action is one that a student can take.
type Action struct {
	Label string  `json:"label"`
	Value float32 `json:"value"`
}

// Choices numbers discrete actions from 0.
func Choices(labels ...string) []Action {
	actions := make([]Action, len(labels))
	for i, label := range labels {
		actions[i] = Action{label, float32(i)}
	}
	return actions
}

// Transition is one step of training.
type Transition struct {
	State  Numbers `json:"state"`
	Action float32 `json:"action"`
	Reward float32 `json:"reward"`
	Next   Numbers `json:"next"`
}

// Curve holds each measure's value at each point so far.
type Curve map[string][]float64

// Remarks are what a run has to say in words.
type Remarks struct {
	Figures []Figure `json:"figures"`
	Marks   []Mark   `json:"marks"`
	Notice  string   `json:"notice,omitempty"`
}

// Figure is a number with its name, ready to show.
type Figure struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Mark names a point of the curve.
type Mark struct {
	Point int    `json:"point"`
	Label string `json:"label"`
}

// Snapshot is what had been learned at one moment. It serves until its experiment is closed.
type Snapshot interface {
	Learned() (Learned, error)
	// Play starts the episode with the given number, which fixes its random numbers.
	Play(episode uint32) (Episode, error)
	Hash(hash.Hash)
}

// Episode is one that is under way.
type Episode interface {
	Now() Moment
	// Decide gives the agent's action, and its probability or value of each.
	Decide() (Decision, error)
	// Step takes an action. If that ends the episode, ending says how, in a few words that can follow a colon.
	Step(action float32) (reward float32, ending string, err error)
}

// Moment is a state and, where the agent follows a reference, the one that it should be in.
type Moment struct{ State, Reference Numbers }

// Decision is an action, with the Outputs of the given Kind that it was chosen by.
type Decision struct {
	Action  float32
	Outputs Numbers
	Kind    OutputKind
}

// OutputKind says what a policy gives for each action.
type OutputKind string

// The kinds of output.
const (
	Probability OutputKind = "probability"
	Value       OutputKind = "value"
	None        OutputKind = "none"
)

// Learned is a picture of a snapshot.
type Learned struct {
	Kind    string  `json:"kind"`
	Caption string  `json:"caption,omitempty"`
	Values  Numbers `json:"values,omitempty"`
	Low     float32 `json:"low"`
	High    float32 `json:"high"`

	Estimates     Numbers `json:"estimates,omitempty"`
	Counts        Numbers `json:"counts,omitempty"`
	Means         Numbers `json:"means,omitempty"`
	Probabilities Numbers `json:"probabilities,omitempty"`

	Policy []Numbers `json:"policy,omitempty"`
	Exact  Numbers   `json:"exact,omitempty"`

	X          Axis    `json:"x,omitzero"`
	Y          Axis    `json:"y,omitzero"`
	Slice      string  `json:"slice,omitempty"` // what holds for the rest of the state
	Columns    int     `json:"columns,omitempty"`
	Rows       int     `json:"rows,omitempty"`
	Actions    Numbers `json:"actions,omitempty"`
	Confidence Numbers `json:"confidence,omitempty"`

	Labels []string `json:"labels,omitempty"`
}

// Axis is one number of the state, over a range.
type Axis struct {
	Label string  `json:"label"`
	Low   float32 `json:"low"`
	High  float32 `json:"high"`
	Index int     `json:"index"`
}
