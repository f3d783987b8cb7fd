package protocol

import (
	"encoding/binary"
	"encoding/json"

	"github.com/rollscope/rollscope/core/chart"
)

// A span is the part of a message's data that a field of its body stands for, in bytes.
type span struct {
	At   int `json:"at"`
	Size int `json:"size"`
}

// attachments is the data of a message. Each part starts at a multiple of 8, so a client can view it in place.
type attachments []byte

// attach adds a slice of bytes or of numbers, which are written little-endian.
func attach[T byte | float32 | float64](data *attachments, values []T) span {
	*data = append(*data, make([]byte, -len(*data)&7)...)
	at := len(*data)
	*data, _ = binary.Append(*data, binary.LittleEndian, values) // it fails only for types of no fixed size
	return span{at, len(*data) - at}
}

// A figure is a chart.Figure as it travels. Its spans hold float64 numbers.
type figure struct {
	Title  string          `json:"title"`
	XLabel string          `json:"x_label"`
	YLabel string          `json:"y_label"`
	Option json.RawMessage `json:"option"`
	Series []span          `json:"series"` // x, y pairs for each series of the option
	Lines  []line          `json:"lines"`
}

// A line is what the legend, the tooltip and the table view need.
type line struct {
	Name   string `json:"name"`
	Legend string `json:"legend"`
	Color  string `json:"color"`
	Dash   int    `json:"dash"`
	X      span   `json:"x"`
	Y      span   `json:"y"`
	Low    span   `json:"low"`
	High   span   `json:"high"`
}

func attachFigure(data *attachments, f chart.Figure) (*figure, error) {
	option, points, err := f.ECharts()
	if err != nil {
		return nil, err
	}
	attached := &figure{Title: f.Title, XLabel: f.XLabel, YLabel: f.YLabel, Option: option, Series: []span{}, Lines: []line{}}
	for _, pairs := range points {
		attached.Series = append(attached.Series, attach(data, pairs))
	}
	for _, l := range f.Lines {
		attached.Lines = append(attached.Lines, line{
			Name: l.Name, Legend: l.Legend(), Color: l.Color, Dash: l.Dash,
			X: attach(data, l.X), Y: attach(data, l.Y), Low: attach(data, l.Low), High: attach(data, l.High),
		})
	}
	return attached, nil
}
