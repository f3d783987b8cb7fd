package policy

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
)

// Store is a folder that can be written to.
type Store interface {
	fs.FS
	// WriteFile replaces a file, making its folders as needed. Whatever happens, the file is afterwards either the old one or
	// the new one, whole.
	WriteFile(name string, data []byte) error
}

// Mode says which snapshots a run keeps. The modes and the names of their files are those of rllab and garage.
type Mode string

// The modes.
const (
	All          Mode = "all"           // itr_<i> at each iteration
	Last         Mode = "last"          // params at each iteration
	Gap          Mode = "gap"           // itr_<i> when the gap divides i
	GapAndLast   Mode = "gap_and_last"  // both Gap and Last
	GapOverwrite Mode = "gap_overwrite" // params when the gap divides i
	LastBest     Mode = "last_best"     // Last, and params_best at each new best
	LastAllBest  Mode = "last_all_best" // Last, and params_best_<i> at each new best
	None         Mode = "none"
)

// Modes lists them.
var Modes = []Mode{All, Last, Gap, GapAndLast, GapOverwrite, LastBest, LastAllBest, None}

// Plan is a mode and its gap, in iterations.
type Plan struct {
	Mode Mode `json:"mode"`
	Gap  int  `json:"gap"`
}

func (m Mode) hasGap() bool { return m == Gap || m == GapAndLast || m == GapOverwrite }

// Check refuses an unknown mode, a gap below 1, and a gap that the mode would ignore.
func (p Plan) Check() error {
	switch {
	case !slices.Contains(Modes, p.Mode):
		return fmt.Errorf("unknown snapshot mode %q; the modes are %v", p.Mode, Modes)
	case p.Gap < 1:
		return fmt.Errorf("the snapshot gap must be at least 1, not %d", p.Gap)
	case p.Gap > 1 && !p.Mode.hasGap():
		return fmt.Errorf("the snapshot mode %s has no gap; those that have are %s, %s and %s", p.Mode, Gap, GapAndLast, GapOverwrite)
	}
	return nil
}

// Direction is the way in which a score gets better.
type Direction int

// The directions. A score times its direction is better where it is higher.
const (
	Higher Direction = 1
	Lower  Direction = -1
)

// Better reports whether p beats best, which may be nil. NaN beats nothing, and a tie does not count.
func (d Direction) Better(p, best *Policy) bool {
	if math.IsNaN(p.Score) || best == nil {
		return !math.IsNaN(p.Score)
	}
	return float64(d)*p.Score > float64(d)*best.Score
}

// Keeper writes the snapshots of one body into a folder.
type Keeper struct {
	store     Store
	dir       string
	plan      Plan
	direction Direction

	// The policies that the folder's best and latest files hold.
	best, last         *Policy
	bestFile, lastFile string
}

// NewKeeper takes over what dir holds already, so that a resumed run never replaces a better snapshot by a worse one.
func NewKeeper(store Store, dir string, plan Plan, direction Direction) *Keeper {
	k := &Keeper{store: store, dir: dir, plan: plan, direction: direction}
	entries, _ := fs.ReadDir(store, dir) // a new run has no folder yet
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if path.Ext(name) != Extension {
			continue
		}
		file, _ := fs.ReadFile(store, name)
		if p, err := Decode(file); err == nil { // a damaged file is as good as none, and is replaced in time
			k.note(name, p)
		}
	}
	return k
}

func (k *Keeper) file(format string, args ...any) string {
	return path.Join(k.dir, fmt.Sprintf(format, args...)+Extension)
}

// bestName is the file in which p would stay if it were the best, if there is one.
func (k *Keeper) bestName(p *Policy) string {
	switch k.plan.Mode {
	case LastBest:
		return k.file("params_best")
	case LastAllBest:
		return k.file("params_best_%08d", p.Iteration)
	case All, Gap, GapAndLast:
		return k.file("itr_%d", p.Iteration)
	default:
		return k.file("params")
	}
}

// note records that a file holds p.
func (k *Keeper) note(name string, p *Policy) {
	if name == k.bestFile {
		k.best, k.bestFile = nil, ""
	}
	earlierTie := k.best != nil && p.Score == k.best.Score && p.Frames < k.best.Frames
	if name == k.bestName(p) && (k.direction.Better(p, k.best) || earlierTie) {
		k.best, k.bestFile = p, name
	}
	if k.last == nil || p.Frames > k.last.Frames || name == k.file("params") && (p.Frames == k.last.Frames || name == k.lastFile) {
		k.last, k.lastFile = p, name
	}
}

func (k *Keeper) write(name string, p *Policy) error {
	if err := k.store.WriteFile(name, p.Encode()); err != nil {
		return err
	}
	k.note(name, p)
	return nil
}

// Keep writes what the mode asks for at p's iteration. best is the best policy of the run so far, which may be p or nil.
func (k *Keeper) Keep(p, best *Policy) error {
	mode, onGap := k.plan.Mode, p.Iteration%k.plan.Gap == 0
	if err := k.KeepBest(best); err != nil {
		return err
	}
	if mode == All || onGap && (mode == Gap || mode == GapAndLast) {
		if err := k.write(k.file("itr_%d", p.Iteration), p); err != nil {
			return err
		}
	}
	if mode == GapOverwrite && onGap {
		return k.write(k.file("params"), p)
	}
	return k.KeepLast(p)
}

// KeepBest writes best, which may be nil, if the mode keeps the best policy and the folder holds none as good.
func (k *Keeper) KeepBest(best *Policy) error {
	if k.plan.Mode != LastBest && k.plan.Mode != LastAllBest || best == nil || !k.direction.Better(best, k.best) {
		return nil
	}
	return k.write(k.bestName(best), best)
}

// KeepLast writes p only if the mode keeps the last policy. It serves for a run that is stopped between two iterations.
func (k *Keeper) KeepLast(p *Policy) error {
	if !slices.Contains([]Mode{Last, GapAndLast, LastBest, LastAllBest}, k.plan.Mode) {
		return nil
	}
	return k.write(k.file("params"), p)
}

// Best is the file with the best score among those kept, and its policy. They are empty if none has a score.
func (k *Keeper) Best() (string, *Policy) {
	if k.last != nil && k.direction.Better(k.last, k.best) && k.plan.Mode != LastBest && k.plan.Mode != LastAllBest {
		return k.lastFile, k.last
	}
	return k.bestFile, k.best
}

// Last is the file with the latest policy, or empty.
func (k *Keeper) Last() string { return k.lastFile }
