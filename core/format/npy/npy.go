// Package npy reads and writes NumPy's files of one array of plain numbers. npyio is not used, because it unpickles object
// arrays and panics on a cut header.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Magic starts every file.
const Magic = "\x93NUMPY"

// maxAxes is NumPy's own limit.
const maxAxes = 64

// Encode returns the file of a float32 array in row-major order. The product of shape must be len(values).
func Encode(shape []int, values []float32) []byte { return encode(shape, values, "") }

// A Mark says what wrote a file. It is a comment after the header's dictionary, which NumPy reads as Python and so passes over.
type Mark string

// The marks of the files that users are given.
const (
	Recording  Mark = " # rollscope eval"
	Simulation Mark = " # rollscope simulate"
	Trajectory Mark = " # rollscope motion"
)

// Encode is [Encode] with the mark.
func (m Mark) Encode(shape []int, values []float32) []byte { return encode(shape, values, m) }

// IsOn reports whether a file has the mark, from its first bytes.
func (m Mark) IsOn(head []byte) bool {
	rest, isArray := bytes.CutPrefix(head, []byte(Magic))
	_, rest, _ = bytes.Cut(rest, []byte("), }"))
	return isArray && bytes.HasPrefix(rest, []byte(m))
}

func encode(shape []int, values []float32, mark Mark) []byte {
	tuple := joined(shape)
	if len(shape) == 1 {
		tuple += ","
	}
	header := "{'descr': '<f4', 'fortran_order': False, 'shape': (" + tuple + "), }" + string(mark)
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n" // the data start at a multiple of 64 bytes
	file := append(make([]byte, 0, 10+len(header)+4*len(values)), Magic+"\x01\x00"...)
	file = append(binary.LittleEndian.AppendUint16(file, uint16(len(header))), header...)
	for _, v := range values {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(v))
	}
	return file
}

func joined(shape []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
}

// An Array is a view of a file's bytes.
type Array struct {
	Shape   []int
	strides []int // in bytes
	kind    byte  // f, b, i or u
	size    int
	order   binary.ByteOrder
	data    []byte
}

var (
	typePattern  = regexp.MustCompile(`'descr': *'([<>|=])(f[248]|[biu][1248])'`)
	shapePattern = regexp.MustCompile(`'shape': *\(([\dL, ]*)\)`)
	orderPattern = regexp.MustCompile(`'fortran_order': *True`)

	errHeader = errors.New("it is not a whole NumPy array: its header is cut short or damaged")
)

// Parse checks a file, which must have at least one element. Its errors are worded for users.
func Parse(file []byte) (*Array, error) {
	a, err := ParseAllowingEmpty(file)
	if err == nil && len(a.data) == 0 {
		return nil, fmt.Errorf("its shape %s is empty", a)
	}
	return a, err
}

// ParseAllowingEmpty is [Parse] for an array that may have an axis of length 0. Its other axes may then be of any length.
func ParseAllowingEmpty(file []byte) (*Array, error) {
	switch {
	case bytes.HasPrefix(file, []byte("PK\x03\x04")):
		return nil, errors.New("it is not a whole NumPy array, but an archive such as a .npz: save the one array with numpy.save")
	case !strings.HasPrefix(Magic, string(file[:min(len(file), len(Magic))])):
		return nil, errors.New("it is not a whole NumPy array, nor the start of one: save it with numpy.save")
	case len(file) < 12:
		return nil, errHeader
	}
	start := 12 + int(binary.LittleEndian.Uint32(file[8:]))
	if file[6] == 1 {
		start = 10 + int(binary.LittleEndian.Uint16(file[8:]))
	}
	if start > len(file) {
		return nil, errHeader
	}
	header := file[:min(start, 1<<16)] // only a record of many fields needs more
	element, shape := typePattern.FindSubmatch(header), shapePattern.FindSubmatch(header)
	if shape == nil {
		return nil, errHeader
	}
	if element == nil {
		return nil, errors.New("its elements are not plain numbers: save it as float32 or float64 (pickled objects are never loaded)")
	}
	a := &Array{kind: element[2][0], size: int(element[2][1] - '0'), order: binary.LittleEndian, data: file[start:]}
	if element[1][0] == '>' {
		a.order = binary.BigEndian
	}
	needed := float64(a.size)
	for _, field := range strings.FieldsFunc(string(shape[1]), func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(field) // an overflow gives the largest int, which no file can fill
		a.Shape, needed = append(a.Shape, n), needed*float64(n)
	}
	switch {
	case len(a.Shape) > maxAxes:
		return nil, errHeader
	case needed != float64(len(a.data)):
		return nil, fmt.Errorf("it is not a whole NumPy array: its shape %s needs %.0f bytes, and it has %d", a, needed, len(a.data))
	}
	a.strides = make([]int, len(a.Shape))
	stride, fortran := a.size, orderPattern.Match(header)
	for axis := range a.Shape {
		if !fortran {
			axis = len(a.Shape) - 1 - axis
		}
		a.strides[axis] = stride
		stride *= a.Shape[axis]
	}
	return a, nil
}

// String is the shape, as in "[31, 182]".
func (a *Array) String() string { return "[" + joined(a.Shape) + "]" }

// IsFloat tells floats from whole numbers and booleans.
func (a *Array) IsFloat() bool { return a.kind == 'f' }

// Repeated is a view with a new first axis of n copies.
func (a *Array) Repeated(n int) *Array {
	view := *a
	view.Shape, view.strides = append([]int{n}, a.Shape...), append([]int{0}, a.strides...)
	return &view
}

// Swapped is a view in which the first two axes have changed places.
func (a *Array) Swapped() *Array {
	swap := func(s []int) []int { return append([]int{s[1], s[0]}, s[2:]...) }
	view := *a
	view.Shape, view.strides = swap(a.Shape), swap(a.strides)
	return &view
}

// At is the element at an index for each axis.
func (a *Array) At(index ...int) float64 {
	offset := 0
	for axis, i := range index {
		offset += i * a.strides[axis]
	}
	return a.element(offset)
}

// RowMeans is the mean over all but the first axis of an array as Parse returned it.
func (a *Array) RowMeans() []float64 {
	if len(a.Shape) == 0 {
		return []float64{a.element(0)}
	}
	means := make([]float64, a.Shape[0])
	for offset := 0; offset < len(a.data); offset += a.size {
		means[offset/a.strides[0]%len(means)] += a.element(offset)
	}
	for row := range means {
		means[row] /= float64(len(a.data) / a.size / len(means))
	}
	return means
}

func (a *Array) element(offset int) float64 {
	var bits uint64
	switch raw := a.data[offset:]; a.size {
	case 1:
		bits = uint64(raw[0])
	case 2:
		bits = uint64(a.order.Uint16(raw))
	case 4:
		bits = uint64(a.order.Uint32(raw))
	default:
		bits = a.order.Uint64(raw)
	}
	switch spare := 64 - 8*a.size; {
	case a.kind == 'f' && a.size == 2:
		return half(uint16(bits))
	case a.kind == 'f' && a.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case a.kind == 'f':
		return math.Float64frombits(bits)
	case a.kind == 'i':
		return float64(int64(bits<<spare) >> spare)
	}
	return float64(bits)
}

// half is the value of IEEE 754's binary16.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
