package protocol

import (
	"encoding/binary"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func numbers[T float32 | float64](t *testing.T, data []byte, s span) []T {
	t.Helper()
	values := make([]T, s.Size/binary.Size(T(0)))
	if _, err := binary.Decode(data[s.At:], binary.LittleEndian, values); err != nil || s.At%8 != 0 {
		t.Fatalf("span %+v of %d bytes: %v", s, len(data), err)
	}
	return values
}

func TestLogsAreReadOncePerSourceWhateverTheOptions(t *testing.T) {
	logs := map[string]string{"first": "step,reward,loss\n1,10,3\n2,20,2\n", "second": "step,reward\n1,7\n2,8\n"}
	var opened []string
	p := connect(t, Host{Source: func(id string) (fs.FS, error) {
		opened = append(opened, id)
		return fstest.MapFS{"ppo.csv": {Data: []byte(logs[id])}}, nil
	}})
	for _, c := range []struct {
		body string
		want []float64
	}{
		{`{"source":"first","view":{"smoothing":0}}`, []float64{10, 20}},
		{`{"source":"first","view":{"smoothing":0,"y":"loss"}}`, []float64{3, 2}},
		{`{"source":"second","view":{"smoothing":0}}`, []float64{7, 8}},
	} {
		var drawn drawing
		data := p.ask("draw", c.body, nil, &drawn)
		if got := numbers[float64](t, data, drawn.Grids[0].Figures[0].Lines[0].Y); !slices.Equal(got, c.want) {
			t.Errorf("%s drew %v, want %v", c.body, got, c.want)
		}
	}
	if !slices.Equal(opened, []string{"first", "second"}) {
		t.Errorf("opened %q", opened)
	}
}
