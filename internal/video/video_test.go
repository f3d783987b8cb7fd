package video

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/envs"
)

// film makes a GIF of frames that each change one run of pixels, and returns it with those frames.
func film(t *testing.T, frames, colours int, perSecond float64) (*gif.GIF, [][]byte) {
	random, w := rand.New(rand.NewPCG(1, 2)), New("a.GIF")
	f := envs.Frame{Width: 31, Height: 23, RGB: make([]byte, 3*31*23), PerSecond: perSecond}
	var all [][]byte
	for range frames {
		for at, n := random.IntN(300), 1+random.IntN(400); n > 0; at, n = at+1, n-1 {
			colour := 1 + random.IntN(colours)
			copy(f.RGB[3*at:], []byte{byte(colour * 7), byte(colour >> 3), byte(colour >> 9)})
		}
		if all = append(all, slices.Clone(f.RGB)); w.Add(f) != nil {
			t.Fatal("a frame was refused")
		}
	}
	if f.Width++; w.Add(f) == nil {
		t.Error("a frame of another size was taken")
	}
	file, err := w.Finish()
	decoded, failed := gif.DecodeAll(bytes.NewReader(file))
	if err != nil || failed != nil || !IsOwn(file) {
		t.Fatal(err, failed)
	}
	return decoded, all
}

func TestAGIFShowsEachFrame(t *testing.T) {
	for colours, tolerance := range map[int]int{200: 0, 100_000: 63} {
		decoded, frames := film(t, 20, colours, 25)
		canvas := image.NewRGBA(decoded.Image[0].Rect)
		for i, want := range frames {
			draw.Draw(canvas, decoded.Image[i].Rect, decoded.Image[i], decoded.Image[i].Rect.Min, draw.Src)
			for at, value := range want {
				if off := int(canvas.Pix[at/3*4+at%3]) - int(value); max(off, -off) > tolerance {
					t.Fatalf("%d colours: byte %d of frame %d is off by %d", colours, at, i, off)
				}
			}
		}
	}
}

func TestAGIFKeepsTime(t *testing.T) {
	for _, perSecond := range []float64{4, 30, 125} {
		decoded, _ := film(t, int(2*perSecond), 9, perSecond)
		total := 0
		for _, delay := range decoded.Delay {
			total += delay
		}
		if total < 200 || total > 200+minDelay || slices.Min(decoded.Delay) < minDelay {
			t.Errorf("two seconds at %v frames a second have the delays %v", perSecond, decoded.Delay)
		}
	}
}

func TestOnlyOurOwnGIFHasTheMark(t *testing.T) {
	for frames := 1; frames <= 2; frames++ {
		decoded, _ := film(t, frames, 9, 25)
		var theirs bytes.Buffer
		if err := gif.EncodeAll(&theirs, decoded); err != nil || IsOwn(theirs.Bytes()) {
			t.Errorf("%d frames, saved by another program, pass for ours (%v)", frames, err)
		}
	}
}
