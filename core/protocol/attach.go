package protocol

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"unsafe"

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
	if raw, ok := any(values).([]byte); ok {
		*data = append(*data, raw...)
	} else {
		*data, _ = binary.Append(*data, binary.LittleEndian, values) // it fails only for types of no fixed size
	}
	return span{at, len(*data) - at}
}

// attachNumbers is attach for the points of a chart. They are many, and in WebAssembly package binary takes
// ten times as long as a copy.
func attachNumbers(data *attachments, values []float64) span {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return attach(data, values)
	}
	return attach(data, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values)))
}

// reserve makes room for the figures, so that the data is not copied as it grows.
func (data *attachments) reserve(figures []chart.Figure) {
	const perPoint = 6 // a line's arrays
	numbers := 0
	for _, f := range figures {
		for _, l := range f.Lines {
			numbers += perPoint*len(l.X) + 16
			for _, m := range l.Members {
				numbers += 2*len(m.X) + 2
			}
		}
	}
	*data = slices.Grow(*data, 8*numbers)
}

// A figure is a chart.Figure as it travels. Its spans hold float64 numbers. A view's panels of curves have no
// option or series: the page paints their lines itself, as ECharts is too slow to follow a slider.
type figure struct {
	ID       string               `json:"id,omitempty"`
	Metric   string               `json:"metric,omitempty"`
	Task     string               `json:"task,omitempty"`
	Title    string               `json:"title"`
	XLabel   string               `json:"x_label"`
	YLabel   string               `json:"y_label"`
	X        chart.Axis           `json:"x_axis"`
	Y        chart.Axis           `json:"y_axis"`
	Rules    []chart.Rule         `json:"rules,omitempty"`
	Parallel []chart.ParallelAxis `json:"parallel,omitempty"`
	Option   json.RawMessage      `json:"option"`
	Series   []span               `json:"series"` // x, y pairs for each series of the option
	Lines    []line               `json:"lines"`
}

// A line is what the legend, the tooltip and the table view need. A span of size 0 stands for none.
type line struct {
	Name    string       `json:"name"`
	Legend  string       `json:"legend"`
	Group   string       `json:"group,omitempty"`
	Color   string       `json:"color"`
	Dash    int          `json:"dash"`
	Shape   chart.Shape  `json:"shape,omitempty"`
	Faint   bool         `json:"faint,omitempty"`
	Band    string       `json:"band,omitempty"`
	Runs    int          `json:"runs,omitempty"`
	X       span         `json:"x"`
	Y       span         `json:"y"`
	Raw     span         `json:"raw"`
	Low     span         `json:"low"`
	High    span         `json:"high"`
	Counts  span         `json:"counts"`
	Labels  []string     `json:"labels,omitempty"`
	Members []member     `json:"members,omitempty"`
	Marks   []chart.Mark `json:"marks,omitempty"`
}

// A member's points are x, y pairs.
type member struct {
	Run    string `json:"run"`
	Points span   `json:"points,omitzero"`
}

func attachFigures(data *attachments, figures []chart.Figure) (attached []*figure, err error) {
	data.reserve(figures)
	attached = make([]*figure, len(figures))
	for i, f := range figures {
		if attached[i], err = attachFigure(data, f); err != nil {
			return nil, err
		}
	}
	return attached, nil
}

func attachFigure(data *attachments, f chart.Figure) (*figure, error) {
	attached := &figure{
		ID: f.ID, Metric: f.Metric, Task: f.Task, Title: f.Title, XLabel: f.XLabel, YLabel: f.YLabel, X: f.X, Y: f.Y, Rules: f.Rules, Parallel: f.Parallel,
		Option: json.RawMessage("{}"), Series: []span{}, Lines: []line{},
	}
	if f.Metric == "" && f.Parallel == nil {
		option, points, err := f.ECharts()
		if err != nil {
			return nil, err
		}
		attached.Option, attached.Series = option, make([]span, len(points))
		for i, pairs := range points {
			attached.Series[i] = attachNumbers(data, pairs)
		}
	}
	var numbers []float64
	for _, l := range f.Lines {
		numbers = numbers[:0]
		for _, n := range l.Counts {
			numbers = append(numbers, float64(n))
		}
		sent := line{
			Name: l.Name, Legend: l.Legend(), Group: l.Group, Color: l.Color, Dash: l.Dash, Shape: l.Shape, Faint: l.Faint, Band: l.Band, Runs: l.Runs,
			X: attachNumbers(data, l.X), Y: attachNumbers(data, l.Y), Raw: attachNumbers(data, l.Raw),
			Low: attachNumbers(data, l.Low), High: attachNumbers(data, l.High), Counts: attachNumbers(data, numbers),
			Labels: l.Labels, Marks: l.Marks,
		}
		for _, m := range l.Members {
			numbers = numbers[:0]
			for i, x := range m.X {
				numbers = append(numbers, x, m.Y[i])
			}
			if sent.Members = append(sent.Members, member{Run: m.Run}); len(numbers) > 0 {
				sent.Members[len(sent.Members)-1].Points = attachNumbers(data, numbers)
			}
		}
		attached.Lines = append(attached.Lines, sent)
	}
	return attached, nil
}
