package chart

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
)

func TestEChartsKeepsPointsApartFromOptions(t *testing.T) {
	line := NewLine(0, "ppo", []float64{1, 2, 3}, []float64{4, 5, 6})
	line.Low, line.High, line.Runs, line.Band = []float64{3, 4, math.NaN()}, []float64{5, 6, math.NaN()}, 2, "range"
	option, points, err := Figure{XLabel: "steps", Lines: []Line{line}}.ECharts()
	if err != nil {
		t.Fatal(err)
	}
	var got struct {
		XAxis  []struct{ Name string }
		Series []struct {
			ID, Name string
			Data     any
		}
	}
	if err := json.Unmarshal(option, &got); err != nil {
		t.Fatal(err)
	}
	const want = "{[{steps}] [{band-0 ppo (n = 2, range) <nil>} {line-0 ppo (n = 2, range) <nil>}]} [[1 5 2 6 2 4 1 3] [1 4 2 5 3 6]]"
	if text := fmt.Sprint(got, points); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestCellsAreRoundedToTheirIntervals(t *testing.T) {
	nan := math.NaN()
	for want, v := range map[string][3]float64{
		"123.5 120.1 126.9":        {123.456, 120.06, 126.9},
		"5430 5000 5860":           {5432.1, 4999, 5861},
		"0.000 -0.012 0.011":       {-0.0001, -0.012, 0.011},
		"200 200 200":              {200, 200, 200},
		"1.23e-09 1.1e-09 1.4e-09": {1.234e-9, 1.1e-9, 1.4e-9},
		"0.1235  ":                 {0.123456, nan, nan},
		"123457  ":                 {123456.7, nan, nan},
	} {
		if c := NumberCell(v[0], v[1], v[2], 5); c.Text+" "+c.LowText+" "+c.HighText != want {
			t.Errorf("%v gives %+v, want %s", v, c, want)
		}
	}
}
