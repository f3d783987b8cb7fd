package lesson

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/stats"
)

// Each test here checks what a lesson's text says, in its order. A change to either needs a look at the other.

var unbounded = math.Inf(1)

func says(r *run, words string) bool {
	return strings.Contains(r.Remark(r.curve, r.done()).Notice, words)
}

// atFirstSight checks what a student sees who follows the text: the lesson's own seed on both sides, and then "Try 5 seeds".
func atFirstSight(t *testing.T, ahead, behind trials, isReal bool) {
	t.Helper()
	f := ahead[0].file
	if contrast := must(catalogue{}.check(setup{Lesson: f.ID, Settings: f.Contrast})); !contrast.alike(ahead[0].checked) && !contrast.alike(behind[0].checked) {
		t.Errorf("neither side is the lesson's contrast, %v", f.Contrast)
	}
	score := map[string]statistic{"final": late(f.Measures[0].Key), "mean": whole(f.Measures[0].Key)}[f.Score]
	between(t, "the lead with the lesson's own seed, as a share", 0.1, (score(ahead[0])-score(behind[0]))/math.Abs(score(ahead[0])), unbounded)
	fiveSeedsSay(t, ahead, behind, map[bool]string{true: "is real", false: "could be luck"}[isReal])
}

// fiveSeedsSay checks the verdict of "Try 5 seeds".
func fiveSeedsSay(t *testing.T, one, other trials, phrases ...string) {
	t.Helper()
	verdict := compared(t, one[:5].entries(), other[:5].entries()).Verdict
	t.Log(verdict)
	for _, phrase := range phrases {
		if !strings.Contains(verdict, phrase) {
			t.Errorf("the first five seeds do not say %q", phrase)
		}
	}
}

func TestClaimsOfBandits(t *testing.T) {
	const runs = 300
	some, none := seeds(t, "bandits", runs, nil), seeds(t, "bandits", runs, settings{"epsilon": 0.0})
	half, hopeful := seeds(t, "bandits", runs, settings{"epsilon": 0.5}), seeds(t, "bandits", runs, settings{"epsilon": 0.0, "optimism": 3.0})
	stuck := func(r *run) bool { return end("expected")(r) < 0.8 }
	// The first machine to pay is the best with a chance of 0.8 in 2.95, the sum of all. The margin is three standard errors.
	between(t, "greedy runs that miss the best machine", 0.729-0.077, none.share(stuck), 0.729+0.077)
	between(t, "greedy runs that change their minds", 0, none.share(func(r *run) bool { return r.curve["expected"][2] != end("expected")(r) }), 0)
	between(t, "greedy runs whose notice is wrong", 0, none.share(func(r *run) bool { return stuck(r) != says(r, "settled on") }), 0)
	beats(t, "winnings of ε = 0.1 and 0", end("average"), some, none)
	beats(t, "winnings of ε = 0.1 and 0.5", end("average"), some, half)
	atFirstSight(t, some, none, true)
	between(t, "optimists that miss the best machine", 0, hopeful.share(stuck), 0.05)
	fiveSeedsSay(t, some, half, "real: “Exploration ε: 0.1”")
	fiveSeedsSay(t, hopeful, none, "real: “Imaginary wins: 3”")
}

func TestClaimsOfValues(t *testing.T) {
	solve := func(changed settings) *run { return finish(t, setup{Lesson: "values", Settings: changed}) }
	start := solve(nil).curve["start"]
	for sweep, want := range map[int]float64{1: 0, 2: 0.9, 11: 0.9, 12: 10 * math.Pow(0.9, 11), len(start) - 1: 3.138105961} {
		between(t, "the start's value", want-1e-8, start[sweep], want+1e-8)
	}
	for gamma, want := range map[float64]string{0.7: "coin at move 2", 0.79: "coin at move 2", 0.8: "treasure at move 12", 0.9: "treasure at move 12"} {
		for episode := range uint32(5) {
			if got := must(play(must(solve(settings{"gamma": gamma}).snapshot(nil)), episode)).Ending; got != want {
				t.Errorf("γ = %v: %q, not %q", gamma, got, want)
			}
		}
	}
	kept := func(cell int) float64 {
		value := func(slip float64) float32 {
			return must(must(solve(settings{"slip": slip}).snapshot(nil)).Learned()).Values[cell]
		}
		return float64(value(0.2) / value(0))
	}
	const besidePit, asFarFromTreasure = 3*9 + 7, 0*9 + 6 // each is three moves from it
	between(t, "the share of its value that a cell beside a pit keeps when slippery", 0, kept(besidePit), kept(asFarFromTreasure)-0.1)
}

func TestClaimsOfPrediction(t *testing.T) {
	const runs = 30
	td, mc := seeds(t, "prediction", runs, nil), seeds(t, "prediction", runs, settings{"method": "mc"})
	calm := seeds(t, "prediction", runs, settings{"method": "mc", "alpha": 0.01})
	early := over("accuracy", 0, 0.1)
	smoothness := func(r *run) (sum float64) {
		for y := r.curve["accuracy"][50:]; len(y) > 1; y = y[1:] {
			sum -= math.Abs(y[1] - y[0])
		}
		return sum
	}
	beats(t, "first 500 steps of Monte Carlo and TD", early, mc, td)
	beats(t, "last fifth of TD and Monte Carlo", late("accuracy"), td, mc)
	atFirstSight(t, td, mc, true)
	beats(t, "smoothness of TD and Monte Carlo", smoothness, td, mc)
	beats(t, "smoothness of Monte Carlo with small and large steps", smoothness, calm, mc)
	beats(t, "start of Monte Carlo with large and small steps", early, mc, calm)
}

func TestClaimsOfCliff(t *testing.T) {
	const runs = 20
	q, sarsa := seeds(t, "cliff", runs, nil), seeds(t, "cliff", runs, settings{"method": "sarsa"})
	byTheEdge := func(r *run) bool { return math.Abs(end("greedy")(r)+13) < 1e-9 }
	between(t, "Q-learning's runs that take 13 moves", 1, q.share(byTheEdge), 1)
	between(t, "SARSA's", 0, sarsa.share(byTheEdge), 0)
	beats(t, "exploring return of SARSA and Q-learning", late("exploring"), sarsa, q)
	atFirstSight(t, sarsa, q, true)
	beats(t, "greedy return of Q-learning and SARSA", late("greedy"), q, sarsa)
	between(t, "SARSA's runs whose best moves go round in a circle at some time in the second half", 0.5, sarsa.share(func(r *run) bool {
		return slices.Min(r.curve["greedy"][50:]) == -100
	}), 1)
	for _, method := range []string{"q", "sarsa"} {
		between(t, "runs that take 13 moves with ε = 0", 1, seeds(t, "cliff", 5, settings{"method": method, "epsilon": 0.0}).share(byTheEdge), 1)
	}
}

func TestClaimsOfSparse(t *testing.T) {
	const runs = 8
	held, trembling := seeds(t, "sparse", runs, nil), seeds(t, "sparse", runs, settings{"hold": 1.0})
	between(t, "the worst final return with held actions", -160, slices.Min(held.each(late("return"))), 0)
	between(t, "the best without", -200, slices.Max(trembling.each(late("return"))), -185)
	atFirstSight(t, held, trembling, true)
	between(t, "runs that never see the flag, and say so", 0.6, trembling.share(func(r *run) bool { return says(r, "Not one of 800 episodes") }), 1)
}

func TestClaimsOfBaseline(t *testing.T) {
	const runs = 30
	with, without := seeds(t, "baseline", runs, nil), seeds(t, "baseline", runs, settings{"baseline": "none"})
	cut := func(r *run) float64 { return over("variance", 0.1, 1)(r) / over("baseline_variance", 0.1, 1)(r) }
	between(t, "the least factor by which the baseline cuts the variance", 3, slices.Min(with.each(cut)), unbounded)
	between(t, "the median factor", 5, stats.Quantile(slices.Sorted(slices.Values(with.each(cut))), 0.5), 7)
	figures := with[0].Remark(with[0].curve, true).Figures
	between(t, "the factor on show with the lesson's own seed", 5, must(strconv.ParseFloat(figures[len(figures)-1].Text, 64)), 8)
	between(t, "the final return with no baseline", 170, without.mean(late("return")), 200)
	beats(t, "mean return with and without", whole("return"), with, without)
	atFirstSight(t, with, without, true)
}

func TestClaimsOfDQN(t *testing.T) {
	const runs = 10
	both, forgetful, chasing := seeds(t, "dqn", runs, nil), seeds(t, "dqn", runs, settings{"memory": 4.0}), seeds(t, "dqn", runs, settings{"target": 1.0})
	beats(t, "mean return with and without memory", whole("return"), both, forgetful)
	atFirstSight(t, both, forgetful, true)
	between(t, "the share of it that is left", 0, forgetful.mean(whole("return"))/both.mean(whole("return")), 0.5)
	between(t, "runs without memory that lose two thirds of a gain", 0.9, forgetful.share(func(r *run) bool {
		y := r.curve["return"]
		peak := slices.Index(y, slices.Max(y[:40]))
		return slices.Min(y[peak:]) < y[peak]/3
	}), 1)
	between(t, "the highest final value with a target network", 60, slices.Max(both.each(end("value"))), 100)
	between(t, "the lowest without", 1000, slices.Min(chasing.each(end("value"))), unbounded)
	between(t, "runs that are told so", 1, chasing.share(func(r *run) bool { return says(r, "run away") }), 1)
	beats(t, "mean return with and without a target network", whole("return"), both, chasing)
	fiveSeedsSay(t, both, chasing, "real: “Target network: Off”", "That is “Estimated value of the start”")
	swings := func(r *run) (count float64) {
		for y := r.curve["return"][10:]; len(y) > 1; y = y[1:] {
			if math.Abs(y[1]-y[0]) > 100 {
				count++
			}
		}
		return count
	}
	between(t, "swings of over 100 with the lesson's own seed", 0, swings(both[0]), 0)
	between(t, "and without a target network", 5, swings(chasing[0]), unbounded)
	neither := seeds(t, "dqn", 1, settings{"memory": 4.0, "target": 1.0})[0]
	between(t, "its best return with neither device", 0, slices.Max(neither.curve["return"]), 10)
}

func TestClaimsOfClipping(t *testing.T) {
	const runs = 10
	clipped, free := seeds(t, "clipping", runs, nil), seeds(t, "clipping", runs, settings{"clip": 1e9})
	first := over("shift", 0, 0.04)
	between(t, "how many times as large the first updates are", 3, free.mean(first)/clipped.mean(first), unbounded)
	collapsed := func(r *run) bool { return late("return")(r) < 10 } // to push one way lasts 8 to 11 steps
	between(t, "runs that collapse without clipping", 0.4, free.share(collapsed), 1)
	between(t, "and with it", 0, clipped.share(collapsed), 0)
	between(t, "collapses that go unexplained", 0, free.share(func(r *run) bool { return collapsed(r) && !says(r, "hardly") && !says(r, "fallen") }), 0)
	beats(t, "mean return with and without", whole("return"), clipped, free)
	atFirstSight(t, clipped, free, true)
	once, onceClipped := seeds(t, "clipping", 5, settings{"passes": 1.0, "clip": 1e9}), seeds(t, "clipping", 5, settings{"passes": 1.0})
	between(t, "the mean return of a single pass", 100, whole("return")(once[0]), 200)
	for i := range once {
		if !slices.Equal(once[i].curve["return"], onceClipped[i].curve["return"]) {
			t.Errorf("run %d: clipping changed a single pass", i)
		}
	}
	fiveSeedsSay(t, once, onceClipped, "There is no difference")
}

func TestClaimsOfSeeds(t *testing.T) {
	const runs = 100
	alpha, beta := seeds(t, "seeds", runs, nil), seeds(t, "seeds", runs, settings{"algorithm": "beta"})
	a, b := alpha.each(late("return")), beta.each(late("return"))
	between(t, "the gap of the lesson's own seed", 50, math.Abs(a[0]-b[0]), unbounded)
	wide := 0.0
	for i := range runs {
		if math.Abs(a[i]-b[i]) >= 25 {
			wide++
		}
	}
	between(t, "single runs that end 25 apart", 0.35, wide/runs, 1)
	if twin := finish(t, setup{Lesson: "seeds", Seed: alpha[0].Seed + 1_000_000}); must(twin.progress(nil)).Hash != must(beta[0].progress(nil)).Hash {
		t.Error("Beta is not Alpha with another seed")
	}
	atFirstSight(t, alpha, beta, false)

	pool, fooled, covered := slices.Concat(a, b), 0.0, 0.0
	const deals = 400
	truth, random := stats.Average(pool), newRandom()
	for range deals {
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		if permutationTest([][]float64{pool[:5], pool[5:10]}) < level {
			fooled++
		}
		var curves []stats.Curve
		for i := range 5 {
			curves = append(curves, stats.Curve{X: []float64{0}, Y: pool[i : i+1]})
		}
		if band := stats.Align(curves, []float64{0}, stats.Interval); band.Low[0] <= truth && truth <= band.High[0] {
			covered++
		}
	}
	between(t, "verdicts that are fooled", 0.02, fooled/deals, 0.08)
	between(t, "intervals that cover the mean", 0.91, covered/deals, 0.98)
}

func TestClaimsOfCheckpoints(t *testing.T) {
	few, many := seeds(t, "checkpoints", 24, nil), seeds(t, "checkpoints", 12, settings{"episodes": 32.0})
	ofBest := func(key string) statistic {
		return func(r *run) float64 { return r.curve[key][r.Remark(r.curve, true).Marks[0].Point] }
	}
	curse := func(r *run) float64 { return ofBest("score")(r) - ofBest("fresh")(r) }
	gain := func(r *run) float64 { return ofBest("fresh")(r) - end("fresh")(r) }
	between(t, "runs whose best is truly far better than their last", 0.2, few.share(func(r *run) bool { return gain(r) > 25 }), 0.5)
	between(t, "or far worse", 0, few.share(func(r *run) bool { return gain(r) < -25 }), 0.1)
	between(t, "the gain with the lesson's own seed", 20, gain(few[0]), unbounded)
	between(t, "its gap", 10, curse(few[0]), unbounded)
	between(t, "the mean gain", 20, few.mean(gain), unbounded)
	between(t, "runs whose best score is too high", 0.9, few.share(func(r *run) bool { return curse(r) > 0 }), 1)
	beats(t, "the gap with 2 and 32 episodes", curse, few, many)
	fiveSeedsSay(t, few, many, "real: “Episodes in a score: 2” averages "+demo.Show(few[:5].mean(curse)), "That is the gap")
	between(t, "the gap of a checkpoint that was not picked", -5, few.mean(whole("score"))-few.mean(whole("fresh")), 5)
}

// turns is how many times the root rotates backwards in an episode.
func turns(e trajectory) (sum float64) {
	last := 0.0
	for _, pose := range e.States {
		q := pose[len(pose)/7*3:]
		w, x, y, z := float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])
		pitch := math.Atan2(2*(x*z+w*y), 1-2*(x*x+y*y))
		sum, last = sum-math.Remainder(pitch-last, 2*math.Pi), pitch
	}
	return sum / (2 * math.Pi)
}

func TestClaimsOfHumanoid(t *testing.T) {
	lands := func(e trajectory) bool { return math.Abs(turns(e)-1) < 0.15 && e.States[len(e.States)-1][2] > 0.75 } // by the root's height
	flips := func(point int) func(*run) bool {
		return func(r *run) bool { return lands(must(play(r.snapshots[point], 0))) }
	}
	const steps, point = 122_880, 10
	var far, near trials
	for seed := range uint32(3) {
		far = append(far, begin(t, setup{Lesson: "humanoid", Seed: 1 + seed}).until(steps))
		near = append(near, begin(t, setup{Lesson: "humanoid", Seed: 1 + seed, Settings: settings{"reach": 0.0}}).until(steps))
	}
	between(t, "runs that flip before training", 0, far.share(flips(0)), 0)
	between(t, "runs that flip and land after 120,000 steps", 1, far.share(flips(point)), 1)
	between(t, "those with no reach", 0, near.share(flips(point)), 0)
	between(t, "their pose error, as a multiple", 2, near.mean(end("pose_error"))/far.mean(end("pose_error")), unbounded)
	// Both end alike, so only the whole curve shows which is the slower.
	if tested := claimOf([]checked{far[0].checked, near[0].checked}); tested.Score != scoreMean {
		t.Errorf("five seeds test %+v", tested)
	}

	p := NewService(processor())
	id := ask[started](t, p, "lesson_start", startRequest{setup{Lesson: "humanoid"}}).Run
	if e := ask[trajectory](t, p, "lesson_episode", snapshotRequest{Run: id, Shipped: true}); !lands(e) || len(e.References) != len(e.States) ||
		!strings.Contains(e.Ending, "its own recording") {
		t.Errorf("the shipped policy turns %.2f times. %s", turns(e), e.Ending)
	}
}

func TestClaimsOfRewards(t *testing.T) {
	const runs = 5
	distance, seconds := end("distance"), end("seconds")
	running, resting := seeds(t, "rewards", runs, nil), seeds(t, "rewards", runs, settings{"effort": 10.0})
	between(t, "the shortest run of a cheetah", 30, slices.Min(running.each(distance)), unbounded)
	between(t, "the longest at a charge of 10", -0.5, slices.Max(resting.each(distance)), 0.5)
	between(t, "how hard any of their motors is driven", 0, slices.Max(resting.each(func(r *run) float64 {
		return float64(slices.Max(must(must(r.snapshot(nil)).Learned()).Values))
	})), 0.15)
	beats(t, "distance at a charge of 0.1 and 10", distance, running, resting)
	atFirstSight(t, running, resting, true)

	paid, rich := seeds(t, "rewards", runs, settings{"robot": "paid"}), seeds(t, "rewards", runs, settings{"robot": "rich"})
	between(t, "how far the first hopper gets", 10, distance(paid[0]), unbounded)
	between(t, "the shortest way of any", 5, slices.Min(paid.each(distance)), unbounded)
	beats(t, "distance at a pay of 0.3 and 20", distance, paid, rich)
	between(t, "the farthest of those that are paid 20", -0.5, slices.Max(rich.each(distance)), 0.5)
	between(t, "their return, as a multiple", 3, rich.mean(end("return"))/paid.mean(end("return")), unbounded)
	fiveSeedsSay(t, paid, rich, "real: “Robot: Hopper, paid 0.3”")
	between(t, "robots that are told that they stay put", 1, slices.Concat(resting, rich).share(func(r *run) bool { return says(r, "stay where it is") }), 1)

	fined := seeds(t, "rewards", 3, settings{"robot": "fined"})
	between(t, "the best speed of a hopper, which the fine outweighs", 0, slices.Max(paid.each(func(r *run) float64 { return distance(r) / seconds(r) })), 5)
	between(t, "the longest episode of one that is fined, in seconds", 0, slices.Max(fined.each(seconds)), 0.1)
	between(t, "those that are told so", 1, fined.share(func(r *run) bool { return says(r, "lose its balance") }), 1)

	// What is shown is what was measured: the torso's path is the distance that the reward paid for.
	e := must(play(must(running[0].snapshot(nil)), 0))
	x := 3 * running[0].outline.Bodies.Root
	moved := float64(e.States[len(e.States)-1][x] - e.States[0][x])
	between(t, "the torso's path, as a share of the mean distance", 0.8, moved/distance(running[0]), 1.2)
	if want := demo.Show(math.Round(10*moved)/10) + " m"; !strings.HasSuffix(e.Ending, want) {
		t.Errorf("it moved %s, but %s", want, e.Ending)
	}
}

func TestClaimsOfSandbox(t *testing.T) {
	// That each preset learns is package lab's test, and TestLessonsTrainAsTheLabDoes makes it hold here.
	reckless := seeds(t, "sandbox", 3, settings{"preset": "sac-pendulum", "optimiser": "sgd", "rate": 1.0})
	between(t, "runs that overflow", 1, reckless.share(func(r *run) bool { return strings.HasPrefix(r.failure, "Training diverged") }), 1)
}

// The page's benchmark gives a lesson 30 s on a slow laptop, which is enough for all of its run.
func TestEveryCurveClearlyRises(t *testing.T) {
	for id, gain := range map[string]float64{
		"bandits": 0.3, "values": 3, "prediction": 70, "cliff": 60, "sparse": 60, "baseline": 150, "dqn": 100, "clipping": 150, "seeds": 100, "checkpoints": 100,
	} {
		r := seeds(t, id, 1, nil)[0]
		key := r.file.Measures[0].Key
		between(t, id, gain, late(key)(r)-r.curve[key][0], unbounded)
	}
}
