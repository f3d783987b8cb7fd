package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/video"
	"github.com/rollscope/rollscope/server/jobs"
)

// videoFlags ask for a video of one episode of the best policy.
type videoFlags struct {
	Video        string `placeholder:"FILE" help:"Have a Gymnasium environment render an episode of the best policy, as .gif or, with ffmpeg, as .mp4 or .webm."`
	VideoEpisode string `placeholder:"N" help:"Which episode: a number, worst, median (the default) or best."`

	filmed *evalVideo
}

// evalVideo is the episode that was rendered.
type evalVideo struct {
	File    string        `json:"file"`
	Policy  string        `json:"policy"`
	Episode uint32        `json:"episode"`
	Return  jsonnum.Float `json:"return"`
}

var videoFile = outputKind{"a video from eval", video.IsOwn}

func (f videoFlags) episode(notable *rollout.Notable) (uint32, error) {
	named := map[string]rollout.Scored{"worst": notable.Worst, "median": notable.Median, "": notable.Median, "best": notable.Best}
	if scored, ok := named[f.VideoEpisode]; ok {
		return scored.Episode, nil
	}
	number, err := strconv.ParseUint(f.VideoEpisode, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("--video-episode is a number, worst, median or best, not %q", f.VideoEpisode)
	}
	return uint32(number), nil
}

func (e *evalCommand) checkVideo() error {
	switch _, err := e.episode(&rollout.Notable{}); {
	case e.Video == "" && e.VideoEpisode != "":
		return errors.New("--video-episode needs --video")
	case e.Video == "" || err != nil:
		return err
	case e.Server != "":
		return errors.New("--video renders on this machine, so it does not go with --server")
	}
	if err := video.Check(e.Video); err != nil {
		return fmt.Errorf("--video: %w", err)
	}
	return nil
}

// film renders an episode of the first policy on the board that has a result. There is none after an interrupt.
func (ev *evaluation) film(ctx context.Context, report jobs.Report) (*evalVideo, error) {
	if ev.Video == "" || report.Board == nil || ctx.Err() != nil {
		return nil, nil
	}
	at := slices.IndexFunc(report.Board.Rows, func(row race.Row) bool { return row.Notable != nil })
	if at < 0 {
		return nil, nil
	}
	row, settings := report.Board.Rows[at], ev.settings()
	settings.Stochastic = settings.Stochastic && !row.Greedy
	episode, _ := ev.episode(row.Notable) // it was checked
	p, err := ev.policy(row.Index)
	if err != nil {
		return nil, err
	}
	backend, err := device.Open(device.Auto, 1)
	if err != nil {
		return nil, err
	}
	writer := video.New(ev.Video)
	score, err := rollout.Film(ctx, backend, p, settings, episode, writer.Add)
	file, unfinished := writer.Finish()
	if err == nil {
		if err = unfinished; err == nil {
			err = saveFile(ev.Video, file)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s was not written: %w", ev.Video, err)
	}
	return &evalVideo{ev.Video, row.Name, episode, jsonnum.Float(score)}, nil
}
