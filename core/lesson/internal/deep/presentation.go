package deep

import (
	"math"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// presentation is how a classic-control environment is shown and played.
type presentation struct {
	stepsPerSecond float64
	actions        []demo.Action
	// x and y are the numbers of the state over which a policy is drawn. The others are 0 there, as slice says.
	x, y  demo.Axis
	slice string
	// goal says what an episode that terminates has achieved. It is empty if to terminate is to fail, which failure tells of.
	goal      string
	failure   func(state demo.Numbers) string
	truncated string
}

var cartPole = presentation{
	stepsPerSecond: 50, actions: demo.Choices("Push left", "Push right"),
	x: demo.Axis{Label: "Pole's angle (rad)", Low: -0.21, High: 0.21, Index: 2}, y: demo.Axis{Label: "Pole's spin (rad/s)", Low: -2, High: 2, Index: 3},
	slice:     "with the cart at rest in the middle",
	truncated: "the pole stayed up",
	failure: func(state demo.Numbers) string {
		if max(state[0], -state[0]) > 2.4 {
			return "the cart left the track"
		}
		return "the pole fell"
	},
}

var mountainCar = presentation{
	stepsPerSecond: 30, actions: demo.Choices("Push left", "Coast", "Push right"),
	x: demo.Axis{Label: "Position", Low: -1.2, High: 0.6}, y: demo.Axis{Label: "Velocity", Low: -0.07, High: 0.07, Index: 1},
	goal: "it reached the flag", truncated: "time ran out",
}

var acrobot = presentation{
	stepsPerSecond: 15, actions: demo.Choices("Clockwise", "Rest", "Anticlockwise"),
	x: demo.Axis{Label: "Upper link's spin (rad/s)", Low: -4, High: 4, Index: 2}, y: demo.Axis{Label: "Elbow's spin (rad/s)", Low: -8, High: 8, Index: 3},
	slice: "as both links hang straight down",
	goal:  "it crossed the line", truncated: "time ran out",
}

var pendulum = presentation{
	stepsPerSecond: 20, actions: []demo.Action{{Label: "Clockwise", Value: -2}, {Label: "Rest"}, {Label: "Anticlockwise", Value: 2}},
	x: demo.Axis{Label: "Angle from upright (rad)", Low: -math.Pi, High: math.Pi}, y: demo.Axis{Label: "Spin (rad/s)", Low: -8, High: 8, Index: 1},
	truncated: "time is up",
}
