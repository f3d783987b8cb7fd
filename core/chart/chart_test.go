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
