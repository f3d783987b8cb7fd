package motion

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const npyMagic = "\x93NUMPY"

// NPY is a NumPy file of a float32 array in row-major order. The product of shape must be len(values).
func NPY(shape []int, values []float32) []byte {
	tuple := joined(shape)
	if len(shape) == 1 {
		tuple += ","
	}
	header := "{'descr': '<f4', 'fortran_order': False, 'shape': (" + tuple + "), }"
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n" // the data start at a multiple of 64 bytes
	file := append(make([]byte, 0, 10+len(header)+4*len(values)), npyMagic+"\x01\x00"...)
	file = append(binary.LittleEndian.AppendUint16(file, uint16(len(header))), header...)
	for _, v := range values {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(v))
	}
	return file
}

func joined(shape []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
}

// array is a view of a NumPy file. npyio is not used, because it unpickles object arrays and panics on a cut header.
type array struct {
	shape, strides []int // strides are in bytes
	kind           byte  // f for floats; b, i and u can only be told from zero
	size           int
	order          binary.ByteOrder
	data           []byte
}

var (
	npyType  = regexp.MustCompile(`'descr': *'([<>|=])(f[48]|[biu][1248])'`)
	npyShape = regexp.MustCompile(`'shape': *\(([\dL, ]*)\)`)
	npyOrder = regexp.MustCompile(`'fortran_order': *True`)
)

func parseNPY(file []byte) (*array, error) {
	errHeader := errors.New("it is not a whole .npy file: its header is cut short or damaged")
	if len(file) < 12 || string(file[:6]) != npyMagic {
		return nil, errHeader
	}
	start := 12 + int(binary.LittleEndian.Uint32(file[8:]))
	if file[6] == 1 {
		start = 10 + int(binary.LittleEndian.Uint16(file[8:]))
	}
	if start > len(file) {
		return nil, errHeader
	}
	element, shape := npyType.FindSubmatch(file[:start]), npyShape.FindSubmatch(file[:start])
	if shape == nil {
		return nil, errHeader
	}
	if element == nil {
		return nil, errors.New("its elements are not plain numbers: save it as float32 or float64 (pickled objects are never loaded)")
	}
	a := &array{kind: element[2][0], size: int(element[2][1] - '0'), order: binary.LittleEndian, data: file[start:]}
	if element[1][0] == '>' {
		a.order = binary.BigEndian
	}
	needed := float64(a.size)
	for _, field := range strings.FieldsFunc(string(shape[1]), func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(field) // an overflow gives the largest int, which no file can fill
		a.shape, needed = append(a.shape, n), needed*float64(n)
	}
	switch {
	case needed == 0:
		return nil, fmt.Errorf("its shape %s is empty", a)
	case needed != float64(len(a.data)):
		return nil, fmt.Errorf("it is cut short or damaged: its shape %s needs %.0f bytes, and it has %d", a, needed, len(a.data))
	}
	a.strides = make([]int, len(a.shape))
	stride, fortran := a.size, npyOrder.Match(file[:start])
	for axis := range a.shape {
		if !fortran {
			axis = len(a.shape) - 1 - axis
		}
		a.strides[axis] = stride
		stride *= a.shape[axis]
	}
	return a, nil
}

func (a *array) String() string { return "[" + joined(a.shape) + "]" }

// repeat gives the array a new first axis of n copies.
func (a *array) repeat(n int) {
	a.shape, a.strides = append([]int{n}, a.shape...), append([]int{0}, a.strides...)
}

// at is an element of a float array. In any other it is 1 for all but zero.
func (a *array) at(index ...int) float64 {
	offset := 0
	for axis, i := range index {
		offset += i * a.strides[axis]
	}
	element := a.data[offset : offset+a.size]
	switch {
	case a.kind == 'f' && a.size == 4:
		return float64(math.Float32frombits(a.order.Uint32(element)))
	case a.kind == 'f':
		return math.Float64frombits(a.order.Uint64(element))
	}
	for _, b := range element {
		if b != 0 {
			return 1
		}
	}
	return 0
}
