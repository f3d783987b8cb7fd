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
	err := e.contest.Run(func(plays []race.Evaluation) error {
		interrupted = e.play(ctx, plays)
		return interrupted
	})
	if interrupted == nil && err != nil {
		return fault{err}
	}
	return interrupted
}

func (e *evaluation) play(ctx context.Context, plays []race.Evaluation) error {
	e.round++
	parts := map[int]*part{}
	var inTurn []*part
	for _, play := range plays {
		parts[play.Index] = &part{Evaluation: play, EpisodeQueue: device.NewEpisodeQueue(device.Span{Count: play.Settings.Episodes})}
		inTurn = append(inTurn, parts[play.Index])
	}
	for open, out := len(plays), 0; open > 0; {
		// One shard waits while each worker has another. More would only hold up other jobs.
		for ; e.leading() && out <= e.slots(e.Lane); out++ {
			at := slices.IndexFunc(inTurn, func(p *part) bool { return !p.over && p.Open() })
			if at < 0 {
				break
			}
			p := inTurn[at]
			inTurn = append(inTurn[at+1:], inTurn[:at+1]...)
			span := p.Take(e.size(p, len(plays) > 1))
			p.issued += span.Count
			if err := e.issue(ctx, shard{Round: e.round, Index: p.Index, Settings: p.Settings, First: span.First, Count: span.Count}); err != nil {
				return err
			}
		}
		got, err := e.next(ctx)
		if err != nil {
			return err
		}
		if got.Kind == eventLead {
			for _, p := range parts {
				p.Rewind()
			}
			out = 0
		}
		if p := parts[got.Shard.Index]; got.Kind == eventReturned && got.Shard.Round == e.round {
			if out--; !p.over {
				if err := e.settle(ctx, p, got); err != nil {
					return err
				}
				if p.over {
					open--
				}
			}
		}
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
	e.batch, e.turn, p.time = max(e.batch, got.Batch), max(e.turn, got.Turn), p.time+got.Time
	p.backends, p.devices, p.notices = union(p.backends, got.Backend), union(p.devices, got.Device), union(p.notices, got.Notices...)
	if p.Tally == nil {
		return nil
	}
	where := ir.Info{Backend: strings.Join(p.backends, "+"), Device: strings.Join(p.devices, " + ")}
	result := p.Tally.Result(where, p.time, time.Since(e.Created))
	result.Notices, p.over = slices.Concat(p.notices, result.Notices), !result.Partial
	if p.Show(result); e.contest.Results[p.Index] == result && (p.Settings.PerEpisode || p.Settings.Record) {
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
