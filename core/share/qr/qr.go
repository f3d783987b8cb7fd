// Package qr draws a link as a QR code.
package qr

import (
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"
)

// maxBytes is what the largest code holds at the lowest level of error correction.
const maxBytes = 2953

// A Code is an SVG path that covers the dark modules of a square, quiet zone included, of Size by Size units.
type Code struct {
	Size int    `json:"size"`
	Path string `json:"path"`
}

// Draw returns the code of a text. A screen has no stains to correct, so it takes the level with the largest modules.
func Draw(text string) (Code, error) {
	if len(text) > maxBytes {
		return Code{}, fmt.Errorf("a QR code holds at most %d characters, and this link has %d", maxBytes, len(text))
	}
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return Code{}, fmt.Errorf("the QR code cannot be drawn: %w", err)
	}
	rows := code.Bitmap()
	var path strings.Builder
	for y, row := range rows {
		for x := 0; x < len(row); x++ {
			from := x
			for x < len(row) && row[x] {
				x++
			}
			if x > from {
				fmt.Fprintf(&path, "M%d %dh%dv1H%dz", from, y, x-from, from)
			}
		}
	}
	return Code{len(rows), path.String()}, nil
}
