package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
)

// firstShard is the size of shards until a worker has told its own.
const firstShard = 1024

// evaluation plays a contest by shards.
type evaluation struct {
	*leader
	contest     *race.Contest
	round       int
	batch, turn int64                  // the largest that a worker told
	listed      map[int]*rollout.Tally // behind each result that has arrays
}

// part is one policy's episodes in a round.
type part struct {
	race.Evaluation
	device.EpisodeQueue
	issued                     int64
	over                       bool
	time                       time.Duration
	backends, devices, notices []string
}

func (l *leader) evaluate() error {
	if l.Entries == nil {
		return errors.New("it is of a kind that this release does not know")
	}
	c, err := race.New(*l.Entries)
	if err == nil {
		l.kind = &evaluation{leader: l, contest: c, listed: map[int]*rollout.Tally{}}
	}
	return err
}

func (e *evaluation) run(ctx context.Context) error {
	var interrupted error
	err := e.contest.Run(func(evaluations []race.Evaluation) error {
		interrupted = e.playRound(ctx, evaluations)
		return interrupted
	})
	if interrupted == nil && err != nil {
		return fault{err}
	}
	return interrupted
}

// A round is the parts that are played together.
type round struct {
	parts    map[int]*part // by the index of the policy
	inTurn   []*part       // the one that has waited longest first
	open     int           // parts that are not over
	inFlight int           // shards that have not returned
}

// nextPart returns the part whose turn it is, or nil if none has episodes to hand out.
func (r *round) nextPart() *part {
	at := slices.IndexFunc(r.inTurn, func(p *part) bool { return !p.over && p.Open() })
	if at < 0 {
		return nil
	}
	p := r.inTurn[at]
	r.inTurn = append(r.inTurn[at+1:], r.inTurn[:at+1]...)
	return p
}

func (e *evaluation) playRound(ctx context.Context, evaluations []race.Evaluation) error {
	e.round++
	r := &round{parts: map[int]*part{}, open: len(evaluations)}
	for _, one := range evaluations {
		p := &part{Evaluation: one, EpisodeQueue: device.NewEpisodeQueue(device.Span{Count: one.Settings.Episodes})}
		r.parts[one.Index] = p
		r.inTurn = append(r.inTurn, p)
	}
	for r.open > 0 {
		if err := e.issueShards(ctx, r); err != nil {
			return err
		}
		if err := e.read(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// issueShards keeps one shard waiting while each worker has another. More would only hold up other jobs.
func (e *evaluation) issueShards(ctx context.Context, r *round) error {
	whole, queue := device.Job{Episodes: e.Entries.Episodes(), Policies: len(r.parts)}, e.Queue
	builtIn := e.Env == "" // any other would start processes for each shard
	if builtIn && whole.Narrow(r.inTurn[0].Settings.Episodes) && e.slots(queue+narrow) > e.slots(queue) {
		queue += narrow
	}
	for e.leading() && r.inFlight <= e.slots(queue) {
		p := r.nextPart()
		if p == nil {
			break
		}
		span := p.Take(e.size(p, len(r.parts) > 1))
		p.issued += span.Count
		sh := shard{Round: e.round, Index: p.Index, Settings: p.Settings, First: span.First, Count: span.Count, Whole: whole}
		if err := e.issue(ctx, queue, sh); err != nil {
			return err
		}
		r.inFlight++
	}
	return nil
}

func (e *evaluation) read(ctx context.Context, r *round) error {
	got, err := e.next(ctx)
	if err != nil {
		return err
	}
	if got.Kind == eventLead {
		for _, p := range r.parts {
			p.Rewind()
		}
		r.inFlight = 0
	}
	if got.Kind != eventReturned || got.Shard.Round != e.round {
		return nil
	}
	r.inFlight--
	p := r.parts[got.Shard.Index]
	if p.over {
		return nil
	}
	if err := e.settle(ctx, p, got); err != nil {
		return err
	}
	if p.over {
		r.open--
	}
	return nil
}

// size is whole batches, for one turn. Among several policies, each starts small, so that all are soon on the board.
func (e *evaluation) size(p *part, several bool) int64 {
	if e.batch == 0 {
		return firstShard
	}
	size := e.turn
	if several {
		size = min(size, 3*p.issued)
	}
	return max(1, size/e.batch) * e.batch
}

func (e *evaluation) settle(ctx context.Context, p *part, got event) (err error) {
	if got.Error != "" {
		p.Fail(errors.New(got.Error))
		p.over = true
		return nil
	}
	if got.Object != "" {
		if got.Tally, err = e.files.get(ctx, got.Object); err != nil {
			return err
		}
	}
	tally, err := rollout.DecodeTally(got.Tally)
	if err != nil {
		return fault{err}
	}
	done := tally.Progress().Done
	p.GiveBack(device.Span{First: got.Shard.First + done, Count: got.Shard.Count - done})
	p.Settle(got.Shard.First, tally)
	e.batch, e.turn = max(e.batch, got.Batch), max(e.turn, got.Turn)
	p.time += got.Time
	p.backends = union(p.backends, got.Backend)
	p.devices = union(p.devices, got.Device)
	p.notices = union(p.notices, got.Notices...)
	if p.Tally == nil {
		return nil
	}
	where := ir.Info{Backend: strings.Join(p.backends, "+"), Device: strings.Join(p.devices, " + ")}
	result := p.Tally.Result(where, p.time, time.Since(e.Created))
	result.Notices = slices.Concat(p.notices, result.Notices)
	p.over = !result.Partial
	p.Show(result)
	if e.contest.Results[p.Index] == result && (p.Settings.PerEpisode || p.Settings.Record) {
		e.listed[p.Index] = p.Tally
	}
	return nil
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(list, more...))))
}

func (e *evaluation) survey() Standing {
	played, most := e.contest.Progress()
	e.Done, e.Steps, e.Total = played.Episodes, played.Steps, most
	return Standing{Board: new(e.contest.Board())}
}

func (e *evaluation) report(ctx context.Context) (Report, error) {
	for index, tally := range e.listed {
		if err := e.files.put(ctx, tallyObject(e.ID, index), tally.Encode()); err != nil {
			return Report{}, err
		}
	}
	played, _ := e.contest.Progress()
	if !e.Started.IsZero() {
		played.Seconds = min(played.Seconds, e.Ended.Sub(e.Started).Seconds()) // workers overlap
	}
	return Report{e.survey(), e.contest.Results, played}, nil
}
