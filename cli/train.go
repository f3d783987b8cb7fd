package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/folder"
)

type trainCommand struct {
	specFlags
	motionFlags
	serverFlags
	Search       bool    `help:"Run the trials of the spec's search block."`
	Seed         *uint32 `placeholder:"N" help:"Of the first session (default: a saved spec's, or 0). Session k of trial t has N + 100000 t + 1000 k."`
	Frames       *int64  `placeholder:"N" help:"The length of each session (default: the spec's)."`
	Sessions     *int    `placeholder:"N" help:"Sessions in each trial (default: the spec's)."`
	SnapshotMode string  `placeholder:"MODE" help:"all, last, gap, gap_and_last, gap_overwrite, last_best (the default), last_all_best or none."`
	SnapshotGap  *int    `placeholder:"G" help:"Iterations between the snapshots of a gap mode (default: 1)."`
	Backend      string  `default:"auto" help:"A back end that 'rollscope devices' lists."`
	Out          string  `placeholder:"DIR" help:"The run's folder (default: a new one under data/)."`
	Resume       string  `placeholder:"DIR" help:"Go on with the run in this folder, or in this zip, which is unpacked beside it or to --out."`
	JSON         bool    `help:"Print one JSON object."`
}

func (t *trainCommand) Validate() error {
	choosesSpec := t.specFlags.given() || t.motionFlags.given()
	choosesSessions := t.Search || t.Seed != nil || t.Sessions != nil || t.SnapshotMode != "" || t.SnapshotGap != nil
	choosesPlace := t.Server != "" || t.Out != "" && !isZipFile(t.Resume)
	switch {
	case t.Resume != "" && (choosesSpec || choosesSessions || choosesPlace):
		return errors.New("--resume takes the settings from the folder, so only --frames, --backend, --json and the flags for Python go with it")
	case t.Resume == "" && t.Source == "":
		return errors.New("name a preset or a spec file ('rollscope spec' lists the presets), or give --resume")
	case t.Frames != nil && *t.Frames < 1, t.Sessions != nil && *t.Sessions < 1, t.SnapshotGap != nil && *t.SnapshotGap < 1:
		return errors.New("--frames, --sessions and --snapshot-gap must be at least 1")
	}
	return cmp.Or(t.check(), t.checkServer())
}

func (t *trainCommand) Run(ctx context.Context, c console) error {
	if t.Server != "" {
		return t.runThere(ctx, c)
	}
	defer t.trusted().usePython(ctx, c, t.Env)()
	backend, err := device.Open(t.Backend, runtime.GOMAXPROCS(0))
	if errors.Is(err, device.ErrUnknown) {
		return wrongCall{err}
	} else if err != nil {
		return err
	}
	var r *runOnDisk
	if t.Resume != "" {
		r, err = t.reopen()
	} else {
		r, err = t.create(c, backend)
	}
	if err != nil {
		return err
	}
	defer r.store.Close()
	for _, notice := range r.Notices() {
		c.warn("%s", notice)
	}
	if slices.ContainsFunc(r.Environments(), func(e *envs.Environment) bool { return e.External }) {
		if r.resumeFlags = t.trusted().again(t.Env); t.Resume != "" {
			c.warn("the environments in Python start new episodes, so the run differs from one that was never stopped")
		}
	}
	return r.train(ctx, c, t.Backend, t.JSON)
}

func (t *trainCommand) plan(c console) (*train.Run, error) {
	spec, err := t.load()
	if err == nil {
		err = spec.LoadFiles(t.opener())
	}
	if err == nil && t.motionFlags.given() {
		who, clips, failed := t.loadMotions(c, nil)
		spec.SetMotions(who, clips)
		err = failed
	}
	if err == nil && t.Frames != nil {
		err = spec.SetFrames(*t.Frames)
	}
	if err == nil && t.Sessions != nil {
		err = spec.Set(fmt.Sprint("meta.max_session=", *t.Sessions))
	}
	if err != nil {
		return nil, err
	}
	return train.NewRun(spec, train.Options{
		Seed: *cmp.Or(t.Seed, new(spec.Seed())), Search: t.Search,
		Snapshots: policy.Plan{Mode: policy.Mode(t.SnapshotMode), Gap: *cmp.Or(t.SnapshotGap, new(int))},
	})
}

func (t *trainCommand) create(c console, backend ir.Backend) (*runOnDisk, error) {
	run, err := t.plan(c)
	if err != nil {
		return nil, wrongCall{err}
	}
	if err := run.Try(backend); err != nil {
		return nil, err
	}
	dir, err := makeRunDir(t.Out, run.Name())
	if err != nil {
		return nil, err
	}
	return lockRun(dir, run, func(store *folder.Folder) error { return run.Create(store) })
}

// makeRunDir makes the given folder, or else one named as SLM Lab names them. Runs that start in the same second take the
// seconds after it.
func makeRunDir(given, name string) (string, error) {
	if given != "" {
		return given, os.MkdirAll(given, 0o777)
	}
	if err := os.MkdirAll("data", 0o777); err != nil {
		return "", err
	}
	for now := time.Now(); ; now = now.Add(time.Second) {
		dir := filepath.Join("data", name+now.Format("_2006_01_02_150405"))
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func lockRun(dir string, run *train.Run, prepare func(*folder.Folder) error) (*runOnDisk, error) {
	store, err := folder.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if err := prepare(store); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", dir, err), store.Abandon())
	}
	return &runOnDisk{Run: run, dir: dir, store: store}, nil
}
