package protocol

import (
	"encoding/binary"
	"encoding/json"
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
		requestType, body string
		want              []float64
	}{
		{"analyze", `{"source":"first"}`, []float64{10, 20}},
		{"analyze", `{"source":"first","options":{"y":"loss"}}`, []float64{3, 2}},
		{"curves", `{"source":"first","options":{"y":"loss"},"curves":{"band":"none"}}`, []float64{3, 2}},
		{"curves", `{"source":"first"}`, []float64{10, 20}},
		{"analyze", `{"source":"second"}`, []float64{7, 8}},
	} {
		var result struct {
			Report  json.RawMessage
			Figures []figure
		}
		data := p.ask(c.requestType, c.body, nil, &result)
		if got := numbers[float64](t, data, result.Figures[0].Lines[0].Y); !slices.Equal(got, c.want) {
			t.Errorf("%s %s drew %v, want %v", c.requestType, c.body, got, c.want)
		}
		if (result.Report != nil) != (c.requestType == "analyze") {
			t.Errorf("%s came with the report %.40s", c.requestType, result.Report)
		}
	}
	if !slices.Equal(opened, []string{"first", "second"}) {
		t.Errorf("opened %q", opened)
	}
}
