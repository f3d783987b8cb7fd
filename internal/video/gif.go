package video

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
)

const (
	// maxPixels bounds the memory of a GIF's frames, which are all encoded at the end.
	maxPixels = 1 << 30
	// minDelay is in hundredths of a second. Browsers slow down a shorter one, so faster frames are dropped.
	minDelay = 2
)

// animation is a GIF. Each frame holds only the rectangle that changed, with a palette of its own.
type animation struct {
	gif.GIF
	shown  []byte // the last frame that was kept
	given  int    // frames
	since  int    // the time of that frame, in hundredths of a second
	pixels int
}

func (a *animation) add(f envs.Frame) error {
	at := func(frame int) int { return int(math.Round(100 * float64(frame) / f.PerSecond)) }
	now, changed := at(a.given), changes(a.shown, f)
	a.given++
	if a.shown == nil || !changed.Empty() && now-a.since >= minDelay {
		if a.pixels += changed.Dx() * changed.Dy(); a.pixels > maxPixels {
			return errors.New("the episode is too long for a GIF: write an .mp4, or cut it with --episode-length")
		}
		if a.shown != nil {
			a.Delay[len(a.Delay)-1] = now - a.since
		}
		a.Image, a.Delay = append(a.Image, quantise(f, changed)), append(a.Delay, 0)
		a.shown, a.since = append(a.shown[:0], f.RGB...), now
	}
	a.Delay[len(a.Delay)-1] = max(minDelay, at(a.given)-a.since)
	return nil
}

func (a *animation) finish() ([]byte, error) {
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &a.GIF); err != nil {
		return nil, err
	}
	// There is no global palette. The comment follows the header and, with several frames, the block that has them loop.
	const headerBytes, loopBytes = 13, 19
	at := headerBytes
	if len(a.Image) > 1 {
		at += loopBytes
	}
	return slices.Insert(file.Bytes(), at, slices.Concat([]byte{0x21, 0xfe, byte(len(mark))}, []byte(mark), []byte{0})...), nil
}

// changes bounds the pixels that differ from those before, or all if there are none before.
func changes(before []byte, f envs.Frame) (r image.Rectangle) {
	if before == nil {
		return image.Rect(0, 0, f.Width, f.Height)
	}
	for y := range f.Height {
		old, row := before[3*y*f.Width:][:3*f.Width], f.RGB[3*y*f.Width:][:3*f.Width]
		if bytes.Equal(old, row) {
			continue
		}
		first, last := 0, len(row)-1
		for old[first] == row[first] {
			first++
		}
		for old[last] == row[last] {
			last--
		}
		r = r.Union(image.Rect(first/3, y, last/3+1, y+1))
	}
	return r
}

// quantise keeps the colours as they are if there are at most 256. Otherwise it merges those that agree in ever fewer high bits,
// into the first of them.
func quantise(f envs.Frame, r image.Rectangle) *image.Paletted {
	picture := image.NewPaletted(r, nil)
	for mask := byte(0xff); !paint(picture, f, mask); {
		mask <<= 1
	}
	return picture
}

func paint(picture *image.Paletted, f envs.Frame, mask byte) (fits bool) {
	r, indices := picture.Rect, map[[3]byte]uint8{}
	picture.Palette = nil
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row, into := f.RGB[3*(y*f.Width+r.Min.X):], picture.Pix[picture.PixOffset(r.Min.X, y):]
		for x := range r.Dx() {
			rgb := [3]byte(row[3*x:])
			if x > 0 && rgb == [3]byte(row[3*x-3:]) {
				into[x] = into[x-1]
				continue
			}
			key := [3]byte{rgb[0] & mask, rgb[1] & mask, rgb[2] & mask}
			index, known := indices[key]
			if !known && len(indices) == 256 {
				return false
			} else if !known {
				index = uint8(len(indices))
				indices[key], picture.Palette = index, append(picture.Palette, color.RGBA{rgb[0], rgb[1], rgb[2], 0xff})
			}
			into[x] = index
		}
	}
	return true
}
