package jobs

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/rollout"
)

// View is a job and its standing.
type View struct {
	Job Job `json:"job"`
	Standing
}

// File is one of a run's.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Watch calls progress about twice a second until the job is over, and returns its last view.
func (s *Store) Watch(ctx context.Context, id string, progress func(View)) (View, error) {
	// The first view comes after a moment, in which a small job is over and any other has a leader to ask.
	for wait := tick / 10; ; wait = tick {
		r, open, err := s.open(ctx, id)
		var closed <-chan struct{}
		if open != nil {
			closed = open.Done()
		} else {
			wait = tick / 10
		}
		if err == nil && r.ID != "" && !r.Over() {
			select {
			case <-ctx.Done():
				return View{}, ctx.Err()
			case <-closed:
			case <-time.After(wait):
			}
		}
		if r, err = s.record(ctx, id); err != nil { // the index can lag when a node is lost
			return View{}, err
		}
		s.index.put(r)
		if r.Over() {
			report, err := s.Report(ctx, id)
			return View{r.Job, report.Standing}, err
		}
		if progress != nil {
			progress(View{s.present(r), s.askLeader(ctx, id)})
		}
	}
}

// askLeader returns an empty standing while the job has none.
func (s *Store) askLeader(ctx context.Context, id string) (standing Standing) {
	ctx, cancel := context.WithTimeout(ctx, tick)
	defer cancel()
	if m, err := s.conn.RequestWithContext(ctx, standingSubject(id), nil); err == nil {
		if text, err := gzip.NewReader(bytes.NewReader(m.Data)); err == nil {
			_ = json.NewDecoder(text).Decode(&standing)
		}
	}
	return standing
}

// Stop asks a job to end with what it has.
func (s *Store) Stop(ctx context.Context, id string) error {
	r, err := s.record(ctx, id)
	if err != nil || r.Over() {
		return err
	}
	if err := s.writable(); err != nil {
		return err
	}
	_, err = s.publish(ctx, eventsSubject(id), event{Kind: eventStop})
	return err
}

func (s *Store) ended(ctx context.Context, id string) (record, error) {
	r, err := s.record(ctx, id)
	if err == nil && !r.Over() {
		err = fmt.Errorf("job %s has not ended: wait for it, or stop it", id)
	}
	return r, err
}

// Report returns the outcome of a job that is over. Its results lack their arrays.
func (s *Store) Report(ctx context.Context, id string) (report Report, err error) {
	if _, err = s.ended(ctx, id); err == nil {
		err = s.files.getJSON(ctx, reportObject(id), &report)
	}
	return report, err
}

// Result returns one policy's result, whole.
func (s *Store) Result(ctx context.Context, id string, index int) (*rollout.Result, error) {
	report, err := s.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(report.Results) || report.Results[index] == nil {
		return nil, fmt.Errorf("job %s has no result for policy %d", id, index)
	}
	result := report.Results[index]
	if settings := report.Board.Settings; !settings.PerEpisode && !settings.Record {
		return result, nil
	}
	file, err := s.files.get(ctx, tallyObject(id, index))
	if err != nil {
		return nil, err
	}
	tally, err := rollout.DecodeTally(file)
	if err != nil {
		return nil, err
	}
	arrays := tally.Result(ir.Info{}, 0, 0)
	result.Returns, result.EpisodeMetrics, result.States, result.Latents = arrays.Returns, arrays.EpisodeMetrics, arrays.States, arrays.Latents
	return result, nil
}

// planned returns the files that a training began with.
func (s *Store) planned(ctx context.Context, id string) (map[string][]byte, error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return nil, err
	} else if r.Kind != Training {
		return nil, fmt.Errorf("job %s is not a training, so it has no files", id)
	}
	var o input
	err = s.files.getJSON(ctx, inputObject(id), &o)
	return o.Folder, err
}

// Files lists the folder of a training, which may be going on.
func (s *Store) Files(ctx context.Context, id string) (files []File, err error) {
	planned, err := s.planned(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		files = append(files, File{name, int64(len(planned[name]))})
	}
	written, err := s.runs.list(ctx, id+"/")
	for _, object := range written {
		files = append(files, File{strings.TrimPrefix(object.Name, id+"/"), int64(object.Size)})
	}
	return files, err
}

// File returns one of those that Files lists.
func (s *Store) File(ctx context.Context, id, path string) (data []byte, err error) {
	const longestPath = 1000
	if !strings.Contains(path, "/") {
		planned, err := s.planned(ctx, id)
		if data, ok := planned[path]; ok || err != nil {
			return data, err
		}
	} else if validID.MatchString(id) && len(path) < longestPath {
		if data, err = s.runs.get(ctx, id+"/"+path); !errors.Is(err, jetstream.ErrObjectNotFound) {
			return data, err
		}
	}
	return nil, missing("file", path)
}
