package npy

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestElementsAndRowMeans(t *testing.T) {
	for _, c := range []struct {
		descr, fortran, shape, data string
		means                       []float64
	}{
		{"|i1", "False", "2, 3", "\x01\x02\x06\xff\xfe\xfa", []float64{3, -3}},
		{"|i1", "True", "2, 3", "\x01\xff\x02\xfe\x06\xfa", []float64{3, -3}},
		{"|u1", "False", "2, 1, 2", "\xff\x01\x02\x04", []float64{128, 3}},
		{">i2", "False", "2,", "\xff\xfe\x01\x00", []float64{-2, 256}},
		{"<i4", "False", "1L,", "\xfd\xff\xff\xff", []float64{-3}},
		{"<u8", "False", "", "\x00\x00\x00\x00\x00\x00\x00\x80", []float64{1 << 63}},
		{">f4", "False", "1, 2", "\x3f\x80\x00\x00\x40\x00\x00\x00", []float64{1.5}},
		{"<f8", "False", "1,", "\x00\x00\x00\x00\x00\x00\x04\xc0", []float64{-2.5}},
		{"<f2", "False", "4,", "\x00\xc1\xff\x7b\x01\x00\x00\xfc", []float64{-2.5, 65504, 0x1p-24, math.Inf(-1)}},
		{"|b1", "False", "1, 2", "\x01\x00", []float64{0.5}},
	} {
		header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", c.descr, c.fortran, c.shape)
		a, err := Parse([]byte(Magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + c.data))
		if err != nil {
			t.Errorf("%s: %v", header, err)
		} else if got := a.RowMeans(); !slices.Equal(got, c.means) {
			t.Errorf("%s: got %v, want %v", header, got, c.means)
		}
	}
}

func TestAnotherKindOfFileIsNotCalledDamaged(t *testing.T) {
	for file, want := range map[string]string{
		"PK\x03\x04 and what numpy.savez adds": "an archive such as a .npz",
		"1.0 2.0 3.0\n4.0 5.0 6.0\n":           "save it with numpy.save",
		Magic[:3]:                              "cut short",
		Magic + "\x01":                         "cut short",
	} {
		if _, err := Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestViews(t *testing.T) {
	a, err := Parse(Encode([]int{2, 3}, []float32{1, 2, 3, 4, 5, 6}))
	if err != nil {
		t.Fatal(err)
	}
	if view := a.Swapped().Repeated(4); view.String() != "[4, 3, 2]" || view.At(3, 2, 0) != 3 || a.At(1, 0) != 4 {
		t.Errorf("%s has %v, and %s has %v", view, view.At(3, 2, 0), a, a.At(1, 0))
	}
}

func TestAFileIsWhatNumPyWrites(t *testing.T) {
	want := "\x93NUMPY\x01\x00v\x00{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }" + strings.Repeat(" ", 60) + "\n\x00\x00\x80\x3f\x00\x00\x00\xc0"
	if got := Encode([]int{2}, []float32{1, -2}); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Encode([]int{1, 2, 1}, []float32{1, -2}); !bytes.Contains(got, []byte("(1, 2, 1)")) || len(got) != 128+8 {
		t.Errorf("got %q", got)
	}
}

func TestAnEmptyArrayIsReadOnlyOnRequest(t *testing.T) {
	file := Encode([]int{3, 5, 0}, nil)
	if a, err := ParseAllowingEmpty(file); err != nil || a.String() != "[3, 5, 0]" {
		t.Errorf("got %v and %v", a, err)
	}
	if _, err := Parse(file); err == nil {
		t.Error("Parse took it")
	}
}
