package jsonnum

import (
	"encoding/json"
	"math"
	"testing"
)

func TestRoundTrip(t *testing.T) {
	const text = `[1.5,"NaN","Infinity","-Infinity"]`
	var values []Float
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	if values[0] != 1.5 || !math.IsNaN(float64(values[1])) || values[2] < math.MaxFloat64 || values[3] > -math.MaxFloat64 {
		t.Errorf("read %v", values)
	}
	if back, err := json.Marshal(values); err != nil || string(back) != text {
		t.Errorf("wrote %s, %v", back, err)
	}
}
