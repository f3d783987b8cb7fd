package render

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const maxPixels = 50e6

// A bitmap draws shapes. Fills go through FreeType's rasteriser, whose arithmetic is in integers and so the same everywhere.
type bitmap struct {
	*image.RGBA
	zoom     float64 // pixels to a point
	outlines *raster.Rasterizer
	painter  *raster.RGBAPainter
	brush    brush
}

func (c *canvas) png(dpi int) ([]byte, error) {
	zoom := float64(dpi) / inch
	width, height := int(c.width*zoom+0.501), int(c.height*zoom+0.501)
	if width*height > maxPixels {
		return nil, fmt.Errorf("the PNG would be %d by %d pixels, past the limit of %.0f million: lower the resolution", width, height, maxPixels/1e6)
	}
	pixels := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(c.paper), image.Point{}, draw.Src)
	b := bitmap{pixels, zoom, raster.NewRasterizer(width, height), raster.NewRGBAPainter(pixels), brush{cover: image.NewAlpha(pixels.Rect)}}
	b.outlines.UseNonZeroWinding = true
	for _, shape := range c.shapes {
		switch s := shape.(type) {
		case stroke:
			for _, path := range s.paths {
				for _, part := range dashed(path, s.dashes) {
					for i, p := range part[1:] {
						b.brush.sweep(b.pixel(part[i]), b.pixel(p), s.width/2*zoom)
					}
				}
			}
			b.brush.paint(b.RGBA, s.color)
		case dots:
			for _, p := range s.centres {
				b.brush.sweep(b.pixel(p), b.pixel(p), s.radius*zoom)
			}
			b.brush.paint(b.RGBA, s.color)
		case fill:
			b.outlines.Start(b.fixed(s.outline[len(s.outline)-1]))
			for _, p := range s.outline {
				b.outlines.Add1(b.fixed(p))
			}
			b.painter.SetColor(s.color)
			b.flush()
		case text:
			b.letter(s, c.font)
			b.painter.SetColor(s.color)
			b.flush()
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels); err != nil {
		return nil, err
	}
	return withResolution(file.Bytes(), dpi), nil
}

func (b *bitmap) pixel(p point) point { return point{float64(p.x * b.zoom), float64(p.y * b.zoom)} }

func (b *bitmap) fixed(p point) fixed.Point26_6 {
	p = b.pixel(p)
	return fixed.Point26_6{X: fixed.Int26_6(p.x*64 + 0.50031), Y: fixed.Int26_6(p.y*64 + 0.50031)}
}

func (b *bitmap) flush() {
	b.outlines.Rasterize(b.painter)
	b.outlines.Clear()
}

// letter adds the outlines of a text's glyphs, unhinted as a PDF has them.
func (b *bitmap) letter(t text, f *typeface) {
	along := -t.anchor * f.width(t.content, t.size)
	var now style
	place := func(p fixed.Point26_6) fixed.Point26_6 {
		size := t.size * now.size()
		x, y := along+float64(p.X)*size/unitsPerEm, float64(p.Y)*size/unitsPerEm
		if now.italic {
			x -= float64(slant * y)
		}
		y += float64(now.drop() * t.size)
		if t.upward {
			x, y = y, -x
		}
		return b.fixed(point{t.at.x + x, t.at.y + y})
	}
	for _, r := range t.content {
		var letter rune
		letter, now = unstyled(r)
		segments, _ := f.glyphs.LoadGlyph(&f.buffer, f.glyph(letter), unitsPerEm, nil) // spell has kept only what the font has
		for _, s := range segments {
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				b.outlines.Start(place(s.Args[0]))
			case sfnt.SegmentOpLineTo:
				b.outlines.Add1(place(s.Args[0]))
			default: // TrueType has no cubic curves
				b.outlines.Add2(place(s.Args[0]), place(s.Args[1]))
			}
		}
		along += f.advance(r) * t.size
	}
}

// withResolution puts a pHYs chunk after the header, so that LaTeX and word processors place the image at its width.
func withResolution(file []byte, dpi int) []byte {
	const afterHeader = 8 + 25
	perMetre := uint32(math.Round(float64(dpi) / 0.0254))
	chunk := binary.BigEndian.AppendUint32([]byte("\x00\x00\x00\x09pHYs"), perMetre)
	chunk = append(binary.BigEndian.AppendUint32(chunk, perMetre), 1)
	return slices.Insert(file, afterHeader, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}
