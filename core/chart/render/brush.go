package render

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// A brush strokes by each pixel's distance from the line. Its time follows the ink, whereas an outline's rasteriser
// slows with every crossing of a row, and a noisy curve crosses each row hundreds of times.
//
// Products are converted before they are added, or arm64 would fuse the two and round otherwise.
type brush struct {
	cover   *image.Alpha
	touched image.Rectangle
}

func dot(p, q point) float64 { return float64(p.x*q.x) + float64(p.y*q.y) }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }

// sweep covers what lies within the radius of the way from p to q, in pixels.
func (b *brush) sweep(p, q point, radius float64) {
	way, reach := q.minus(p), radius+0.5
	length2 := dot(way, way)
	area := image.Rect(int(min(p.x, q.x)-reach), int(min(p.y, q.y)-reach), int(max(p.x, q.x)+reach)+1, int(max(p.y, q.y)+reach)+1).Intersect(b.cover.Rect)
	b.touched = b.touched.Union(area)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		left, right := area.Min.X, area.Max.X
		if math.Abs(way.y) > 1 { // only the part of the way that is near this row matters
			near := func(offset float64) float64 {
				return between(p, q, max(0, min((float64(y)+0.5+offset-p.y)/way.y, 1))).x
			}
			from, to := near(-reach), near(reach)
			left, right = max(left, int(min(from, to)-reach)), min(right, int(max(from, to)+reach)+1)
		}
		row := b.cover.Pix[y*b.cover.Stride:]
		for x := left; x < right; x++ {
			if row[x] == 255 {
				continue
			}
			centre, nearest := point{float64(x) + 0.5, float64(y) + 0.5}, p
			if along := dot(centre.minus(p), way); along >= length2 {
				nearest = q
			} else if along > 0 {
				nearest = between(p, q, along/length2)
			}
			off := centre.minus(nearest)
			if share := reach - math.Sqrt(dot(off, off)); share > 0 {
				row[x] = max(row[x], uint8(255*min(share, 2*radius, 1)))
			}
		}
	}
}

// paint inks what has been covered, and starts afresh.
func (b *brush) paint(pixels *image.RGBA, ink color.NRGBA) {
	draw.DrawMask(pixels, b.touched, image.NewUniform(ink), image.Point{}, b.cover, b.touched.Min, draw.Over)
	for y := b.touched.Min.Y; y < b.touched.Max.Y; y++ {
		clear(b.cover.Pix[y*b.cover.Stride:][b.touched.Min.X:b.touched.Max.X])
	}
	b.touched = image.Rectangle{}
}

// dashed cuts a path into its dashes. The pattern is the length of a dash and of a gap, or nil.
func dashed(path []point, pattern []float64) (parts [][]point) {
	if pattern == nil {
		return [][]point{path}
	}
	part, turn, left := []point{path[0]}, 0, pattern[0]
	for i, q := range path[1:] {
		p := path[i]
		length, done := math.Sqrt(dot(q.minus(p), q.minus(p))), 0.0
		for length-done > left {
			done += left
			at := between(p, q, done/length)
			if turn == 0 {
				parts = append(parts, append(part, at))
			}
			turn = 1 - turn
			part, left = []point{at}, pattern[turn]
		}
		part = append(part, q)
		left -= length - done
	}
	if turn == 0 {
		parts = append(parts, part)
	}
	return parts
}
