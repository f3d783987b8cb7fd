package agent

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
)

const (
	// journalSteps is how many steps may pass before the host must read what happened in them.
	journalSteps = 32
	// recentEpisodes is how many returns a log averages when there are several copies.
	recentEpisodes = 100
)

// What a step did to its episode.
const (
	wentOn = iota
	wasTruncated
	wasTerminated
	blewUp
)

// journal keeps the score, which is never scaled. Steps write it in the back end, and the host reads many of them at once.
type journal struct {
	body    *Body
	lanes   int
	entries program.Table // [step][lane]: what the step did, and the episode's return so far
	steps   int           // that are unread
	returns sheet
	metrics sheet // of the last step: 1 if it did not blow up, then the environment's
	recent  []float32
}

func newJournal(b *Body) *journal {
	a, n := b.agent, b.world.NumEnvs
	lanes := ir.Blocks(n) * ir.Lanes
	return &journal{
		body: b, lanes: lanes, entries: a.builder.Table("journal", journalSteps*lanes, 2),
		returns: a.sheet("returns", n, 1), metrics: a.sheet("metrics", n, 1+len(b.world.Env.Metrics)),
	}
}

// write traces a lane's entry.
func (j *journal) write(s *program.Stage, o outcome) {
	happened := graph.Where(o.ends, graph.Const(wasTruncated), graph.Const(wentOn))
	happened = graph.Where(o.blewUp, graph.Const(blewUp), graph.Where(o.terminated, graph.Const(wasTerminated), happened))
	sum, step := j.returns.Float(0).Add(o.reward), j.body.buffers.counters.Uint(journalCounter)
	s.Put(j.entries, step.Mul(graph.ConstUint(uint32(j.lanes))).Add(program.LaneNumber()), 0, happened, sum)
	s.Set(j.returns.View, graph.Where(o.ends, graph.Const(0), sum))
	s.Set(j.metrics.View, masked(o.blewUp.Not(), append([]graph.Float{graph.Const(1)}, o.metrics...)...)...)
}

// read brings the body's status up to date. The result does not depend on when it is called.
func (j *journal) read() {
	b, status, n := j.body, &j.body.Status, j.body.world.NumEnvs
	if j.steps == 0 {
		return
	}
	entries := b.agent.read(j.entries.Buffer, 0, 2*j.steps*j.lanes)
	for ; j.steps > 0; j.steps, entries = j.steps-1, entries[2*j.lanes:] {
		if status.Steps++; entries[0] != wentOn {
			status.Steps = 0
		}
		for lane := range n {
			switch entries[2*lane] {
			case wentOn:
				continue
			case wasTerminated:
				b.Probe.Terminations++
			case blewUp:
				status.BlewUp++
			}
			status.Episodes, j.recent = status.Episodes+1, append(j.recent, entries[2*lane+1])
		}
	}
	j.average()
}

func (j *journal) average() {
	status, w, kept := &j.body.Status, j.body.world, recentEpisodes
	if w.NumEnvs == 1 {
		kept = 1
	}
	if j.recent = append(j.recent[:0], j.recent[max(0, len(j.recent)-kept):]...); len(j.recent) > 0 {
		sum := 0.0
		for _, x := range j.recent {
			sum += float64(x)
		}
		status.Return = sum / float64(len(j.recent))
	}
	if len(w.Env.Metrics) > 0 {
		sums := j.metrics.totals(w.NumEnvs)
		for i, metric := range w.Env.Metrics {
			status.SetMetric(metric.Name, sums[1+i]/sums[0])
		}
	}
}

func (j *journal) archive(ar archive.Archive) {
	j.returns.archive(ar, "returns", j.body.world.NumEnvs)
	ar.Floats("recent", &j.recent, archive.Rows(1))
}
