package rollout

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
)

// truth is a Bool that holds, as a word.
const truth = math.MaxUint32

// batch is the host's side of an unroll: which episode each lane plays, and how far it has come.
type batch struct {
	*unroll
	machine  ir.Machine
	settings Settings

	lanes    int      // in use; they are the first ones
	busy     []bool   // by lane: it has an episode that has not been harvested
	inFlight int      // how many are
	steps    []uint32 // by lane: the decisions taken, as of the last harvest
	mirror   []uint32 // of the status
	changed  bool     // the mirror is ahead of the machine
	words    []uint32 // for reading a buffer
}

// open makes so many lanes idle.
func (b *batch) open(lanes int) {
	b.lanes, b.inFlight, b.changed = lanes, 0, true
	b.busy, b.steps = zeroed(b.busy, lanes), zeroed(b.steps, lanes)
	b.mirror = zeroed(b.mirror, b.size(b.status))
}

func zeroed[T any](list []T, n int) []T {
	list = slices.Grow(list[:0], n)[:n]
	clear(list)
	return list
}

// size is how many words of a per-lane buffer are in use.
func (b *batch) size(v program.View) int { return ir.Blocks(b.lanes) * v.Len * ir.Lanes }

// statusOf is the mirror from a lane's first row on. Its rows are ir.Lanes words apart.
func (b *batch) statusOf(lane int) []uint32 {
	return b.mirror[lane/ir.Lanes*statusRows*ir.Lanes+lane%ir.Lanes:]
}

// assign has an idle lane start an episode at the next run.
func (b *batch) assign(lane int, episode uint32) {
	status := b.statusOf(lane)
	status[episodeRow*ir.Lanes], status[startingRow*ir.Lanes], status[liveRow*ir.Lanes] = episode, truth, truth
	status[stepsRow*ir.Lanes], status[blewUpRow*ir.Lanes] = 0, 0
	b.busy[lane], b.steps[lane], b.changed = true, 0, true
	b.inFlight++
}

// run has each lane take up to so many decisions.
func (b *batch) run(passes int) error {
	job := [jobWords]uint32{jobSeed: b.settings.Seed, jobDecisions: uint32(b.settings.decisions()), jobPasses: uint32(passes)}
	if err := b.machine.Write(b.job.Buffer, 0, job[:]); err != nil {
		return err
	}
	if b.changed {
		if err := b.machine.Write(b.status.Buffer, 0, b.mirror); err != nil {
			return err
		}
		b.changed = false
	}
	if err := b.machine.Run(b.advance, ir.Blocks(b.lanes)); err != nil {
		return err
	}
	return b.machine.Read(b.status.Buffer, 0, b.mirror)
}

// read downloads the blocks of v that are in use. The words last until the next call.
func (b *batch) read(v program.View) ([]uint32, error) {
	b.words = slices.Grow(b.words[:0], b.size(v))[:b.size(v)]
	return b.words, b.machine.Read(v.Buffer, 0, b.words)
}

// harvest moves the episodes that have ended to results, and makes their lanes idle. It returns the share of the last run that
// those lanes spent waiting for others in their block.
func (b *batch) harvest(results *results) (waste float64, err error) {
	sums, err := b.read(b.sums)
	if err != nil {
		return 0, err
	}
	var used, paid uint64
	for first := 0; first < b.lanes; first += ir.Lanes {
		var longest, busy uint32
		for lane := first; lane < min(first+ir.Lanes, b.lanes); lane++ {
			if !b.busy[lane] {
				continue
			}
			status := b.statusOf(lane)
			steps := status[stepsRow*ir.Lanes]
			taken := steps - b.steps[lane]
			b.steps[lane], used, longest, busy = steps, used+uint64(taken), max(longest, taken), busy+1
			if status[liveRow*ir.Lanes] == 0 {
				length := int(steps) * b.settings.ActionRepeat
				results.put(status[episodeRow*ir.Lanes], length, status[blewUpRow*ir.Lanes] != 0, sums[first*b.sums.Len+lane-first:])
				b.busy[lane] = false
				b.inFlight--
			}
		}
		paid += uint64(longest) * uint64(busy)
	}
	return 1 - float64(used)/float64(max(paid, 1)), nil
}

// compact moves the episodes in flight to the first lanes, if that frees an eighth of the blocks. A block costs the same however
// few of its lanes are live.
func (b *batch) compact() error {
	if b.inFlight == 0 || 8*ir.Blocks(b.inFlight) > 7*ir.Blocks(b.lanes) {
		return nil
	}
	type move struct{ from, to int }
	var moves []move
	for from, to := b.inFlight, 0; from < b.lanes; from++ {
		if b.busy[from] {
			to += slices.Index(b.busy[to:], false)
			moves = append(moves, move{from, to})
			b.busy[to], b.steps[to] = true, b.steps[from]
		}
	}
	shift := func(v program.View, words []uint32) {
		for _, m := range moves {
			from, to := words[v.Word(m.from, 0):], words[v.Word(m.to, 0):]
			for row := range v.Len {
				to[row*ir.Lanes], from[row*ir.Lanes] = from[row*ir.Lanes], 0
			}
		}
	}
	for _, v := range []program.View{b.state, b.sums} {
		words, err := b.read(v)
		if err != nil {
			return err
		}
		shift(v, words)
		if err := b.machine.Write(v.Buffer, 0, words); err != nil {
			return err
		}
	}
	shift(b.status, b.mirror)
	b.lanes, b.changed = b.inFlight, true
	b.mirror = b.mirror[:b.size(b.status)]
	return nil
}

// appendLane appends a lane's rows of v, given the words of v's buffer.
func appendLane(values []float32, words []uint32, v program.View, lane int) []float32 {
	for row := range v.Len {
		values = append(values, math.Float32frombits(words[v.Word(lane, row)]))
	}
	return values
}
