package agent

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/sim/physics"
)

// The rows of APG.totals, each a sum over one unroll. The sums of the observations and of their squares follow them.
const (
	lossTotal = iota
	rewardTotal
	poseErrorTotal
	driftTotal
	fallTotal
	divergenceTotal
	replayTotal
	totalRows
)

// The rows of APG.starts.
const (
	startCursor = iota
	startGoesOn // 1 if the character goes on from where the last unroll left it
	startRows
)

// maxSkipped is how many gradients in a row that are not finite stop a run.
const maxSkipped = 20

// unroll traces analytic policy gradient (Ren et al., "DiffMimic", 2023). There is no critic: the policy acts for Horizon steps,
// and the error in following the reference is differentiated through the physics and the policy.
func (a *APG) unroll(k *program.Body, loss program.View) {
	b, settings := &a.builder, a.settings
	rows, action := b.Scratch("episode", ir.Float, a.rows.Len), b.Scratch("action", ir.Float, a.references.Task.Character.Actions())
	add := func(s *program.Stage, row int, x graph.Float) {
		s.Set(a.totals.At(row), a.totals.Float(row).Add(x.Detach()))
	}

	k.Stage(func(s *program.Stage) { s.Set(rows, a.start()...) })
	k.Fill(loss, 0)
	k.Fill(a.totals.View, 0)
	k.Loop(settings.Horizon, func(k *program.Body, step program.Counter) {
		observation := a.references.Observe(rows.Floats(), a.seesGoal)
		decision := a.actor.Act(b, k, observation, a.random(step.Uint(), useAction))
		k.Stage(func(s *program.Stage) { s.Set(action, decision.Action...) })
		k.Stage(func(s *program.Stage) {
			for i, x := range observation {
				add(s, totalRows+i, x)
				add(s, totalRows+len(observation)+i, x.Square())
			}
		})
		o := a.references.Step(b, k, rows, action)
		k.Stage(func(s *program.Stage) {
			errors, foot, w := o.Errors, o.FootError(), settings.Weights
			if settings.Roots {
				errors, foot = errors.Roots(), physics.Root(foot)
			}
			cost := graph.Sum(errors.Weighted(w[0], w[1], w[2], w[3]), o.Turn().Times(w[4]), decision.Divergence.Times(settings.Beta))
			if settings.FootWeight > 0 {
				cost = cost.Add(foot.Times(settings.FootWeight))
			}
			s.Set(loss, loss.Float(0).Add(cost.Mul(a.counted()).Times(1/float64(settings.NumEnvs*settings.Horizon))))

			// Demonstration replay: a character that has strayed too far is put back on the reference, which also cuts the gradient.
			replay := o.Distance.LessEq(graph.Const(settings.ReplayDistance)).Not()
			for i, x := range o.Next(replay) {
				s.Set(rows.At(i), x.Detach().WithSlope(x, graph.Const(settings.Gamma)))
			}
			for row, x := range [totalRows]graph.Float{
				lossTotal: cost, rewardTotal: o.Reward(a.seesGoal), poseErrorTotal: o.PoseError, driftTotal: o.Drift,
				fallTotal: o.Fallen.Float(), divergenceTotal: decision.Divergence, replayTotal: replay.Float(),
			} {
				add(s, row, x)
			}
		})
	})
	k.Stage(func(s *program.Stage) {
		for i, x := range rows.Floats() {
			s.Set(a.rows.At(i), x.Detach())
		}
	})
}

// counted is 1 in the lanes that hold an environment.
func (a *APG) counted() graph.Float {
	return program.LaneNumber().Less(graph.ConstUint(uint32(a.settings.NumEnvs))).Float()
}

// start gives the rows from which an unroll starts: a reference frame, or the last unroll's end moved over the floor to one.
// Going on shows the policy the states that only a long episode reaches. The start is nudged, so that it also learns to recover.
func (a *APG) start() []graph.Float {
	cursor, goesOn := a.starts.Float(startCursor), a.starts.Float(startGoesOn).Equal(graph.Const(1))
	frame, left, bodies := a.references.At(cursor).State, a.rows.Floats(), len(a.references.Task.Character.Bodies)
	random := a.random(graph.Uint{}, useStart)
	nudge := [2]graph.Float{random.Normal().Times(a.settings.Nudge), random.Normal().Times(a.settings.Nudge)}
	rows := make([]graph.Float, len(frame))
	for i := range rows {
		kept, axis := left[i], i%3
		if i < 3*bodies && axis < 2 {
			kept = kept.Sub(left[axis]).Add(frame[axis])
		}
		if at := i - (i-3*bodies)%4; i >= 3*bodies && i < 7*bodies { // a quaternion takes the reference's sign
			dot := graph.Sum(left[at].Mul(frame[at]), left[at+1].Mul(frame[at+1]), left[at+2].Mul(frame[at+2]), left[at+3].Mul(frame[at+3]))
			kept = graph.Where(dot.Less(graph.Const(0)), kept.Neg(), kept)
		}
		rows[i] = graph.Where(goesOn, kept, frame[i])
		if axis = (i - 7*bodies) % 3; i >= 7*bodies && i < 10*bodies && axis < 2 {
			rows[i] = rows[i].Add(nudge[axis])
		}
	}
	return append(rows, cursor)
}

// Step implements Trainee. It unrolls every environment, and takes one step down the gradient.
func (a *APG) Step() error {
	s, n := &a.status, a.settings.NumEnvs
	a.chooseStarts(rand.New(rand.NewPCG(uint64(a.seed), uint64(s.Updates)+1)))
	a.write(a.updates, uint32(s.Updates))
	a.run(a.gradient...)
	s.Rate = a.settings.Net.Rate.at(s.Frames, s.Updates)
	var err error
	s.GradientNorm, err = a.optimiser.Step(a.machine, s.Rate)
	a.fail(err)

	steps := int64(n * a.settings.Horizon)
	s.Frames, s.Episodes, s.Updates, s.Steps = s.Frames+steps, s.Episodes+int64(n), s.Updates+1, int64(a.settings.Horizon)
	// One contact can make a gradient overflow. The optimiser has then skipped it, and so must the statistics.
	if a.admit(s.GradientNorm) {
		a.takeTotals(float64(steps))
	}
	return a.err
}

// admit reports whether a gradient of this norm is finite, and fails the run at too many in a row that are not.
func (a *APG) admit(norm float64) bool {
	if !math.IsNaN(norm) && !math.IsInf(norm, 0) {
		a.skipped = 0
		return true
	}
	if a.skipped++; a.skipped >= maxSkipped {
		a.fail(&Diverged{a.status.Frames, "the gradient"})
	}
	return false
}

// chooseStarts is the random start: each environment begins at a frame of its own, in a clip of its own.
func (a *APG) chooseStarts(random *rand.Rand) {
	a.rows.download()
	task := a.references.Task
	var left []float32
	for lane := range a.settings.NumEnvs {
		left = a.rows.get(left[:0], lane)
		clip, frame := a.references.Locate(int(left[len(left)-1]))
		goesOn := float32(1)
		if random.Float64() >= a.settings.GoOn || a.status.Updates == 0 || a.skipped > 0 {
			clip, goesOn = random.IntN(mimic.Trained(task)), 0
			c := task.Clips[clip]
			if frame = random.IntN(mimic.Distinct(c)); random.Float64() < a.settings.FromFirst {
				frame = random.IntN(min(a.settings.Horizon/8+2, mimic.Distinct(c)))
			}
			for task.WindowGap > 1 && mimic.Period(c) > 1 && frame%mimic.Period(c)%task.WindowGap == 0 { // evaluations start there
				frame = random.IntN(mimic.Distinct(c))
			}
		}
		a.starts.set(lane, 0, float32(a.references.Cursor(clip, frame)), goesOn)
	}
	a.starts.upload()
}

// takeTotals logs the unroll, and brings the normalisers up to date.
func (a *APG) takeTotals(steps float64) {
	s, sums := &a.status, a.totals.totals(a.settings.NumEnvs)
	s.Return, s.Loss, s.Replay = sums[rewardTotal]/float64(a.settings.NumEnvs), sums[lossTotal]/steps, sums[replayTotal]/steps
	s.PoseError, s.Drift, s.Fall = sums[poseErrorTotal]/steps, sums[driftTotal]/steps, sums[fallTotal]/steps
	if a.settings.Latents > 0 {
		s.Divergence = sums[divergenceTotal] / steps
	}
	if observed := sums[totalRows:]; !slices.ContainsFunc(observed, func(x float64) bool { return !(math.Abs(x) < 1e30) }) {
		a.observed.addSums(steps, observed[:len(observed)/2], observed[len(observed)/2:])
		a.fail(a.actor.UploadNormalisers(a.machine, a.describe(nil)))
	}
}
