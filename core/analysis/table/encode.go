package table

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The ways in which numbers are written. Each loses nothing, and takes at least a byte for a number.
const (
	asDoubles   = iota // the bytes of equal weight together, as they deflate better so
	asSingles          // likewise
	asSteps            // whole multiples of a power of ten, as differences
	asCurvature        // likewise, as differences of differences
)

const maxDecimals = 22 // the last power of ten that a float64 holds exactly

// errDamaged is the error for bytes that AppendCells did not write.
var errDamaged = errors.New("its numbers are cut short or damaged")

// AppendCells writes the column's numbers and NaNs, with their rows.
func (c *Column) AppendCells(data []byte) []byte {
	data = appendNumbers(data, c.numbers.values)
	for _, rows := range [][]int32{c.numbers.rows, c.nans} {
		data = binary.AppendUvarint(data, uint64(len(rows)))
		next := int32(0)
		for _, row := range rows {
			data, next = binary.AppendUvarint(data, uint64(max(0, row-next))), max(row, next)+1
		}
	}
	return data
}

// ReadCells fills an empty column, of a table of so many rows, from what AppendCells wrote. It returns the rest of data.
func (c *Column) ReadCells(data []byte, tableRows int) ([]byte, error) {
	d := &decoder{data: data}
	c.numbers.values = d.numbers()
	c.numbers.rows, c.nans = d.rows(tableRows), d.rows(tableRows)
	if d.failed || c.Len() > tableRows || !c.Complete() && len(c.numbers.rows) != c.Len() || slices.ContainsFunc(c.Values(), math.IsNaN) {
		return nil, errDamaged
	}
	return d.data, nil
}

func appendNumbers(data []byte, values []float64) []byte {
	data = binary.AppendUvarint(data, uint64(len(values)))
	singles := !slices.ContainsFunc(values, func(v float64) bool { return float64(float32(v)) != v })
	if whole, decimals := asWhole(values); whole != nil {
		unit := int64(0)
		for _, w := range whole {
			for a := max(w, -w); a != 0; {
				unit, a = a, unit%a
			}
		}
		unit = max(unit, 1)
		steps, curvature := []byte{asSteps}, []byte{asCurvature}
		var last, lastStep int64
		for _, w := range whole {
			step := w/unit - last
			steps, curvature = binary.AppendVarint(steps, step), binary.AppendVarint(curvature, step-lastStep)
			last, lastStep = w/unit, step
		}
		// Evenly spaced numbers are as long either way, but zeros deflate best.
		if len(curvature) < len(steps) || len(whole) > 2 && curvature[len(curvature)-1] == 0 && curvature[len(curvature)-2] == 0 {
			steps = curvature
		}
		if !singles || len(steps) < 4*len(values) {
			return binary.AppendUvarint(append(append(data, steps...), byte(decimals)), uint64(unit))
		}
	}
	kind, width, bits := byte(asDoubles), 8, math.Float64bits
	if singles {
		kind, width, bits = asSingles, 4, func(v float64) uint64 { return uint64(math.Float32bits(float32(v))) }
	}
	data = append(data, kind)
	planes := make([]byte, width*len(values))
	for i, v := range values {
		for plane, b := 0, bits(v); plane < width; plane, b = plane+1, b>>8 {
			planes[plane*len(values)+i] = byte(b)
		}
	}
	return append(data, planes...)
}

// asWhole returns the values times the least power of ten that makes all of them whole, or nil.
func asWhole(values []float64) (whole []int64, decimals int) {
	fits := func(v, scale float64) bool {
		w := math.Round(v * scale)
		return math.Abs(w) < 1<<50 && math.Float64bits(float64(int64(w))/scale) == math.Float64bits(v)
	}
	for _, v := range values {
		for ; !fits(v, math.Pow10(decimals)); decimals++ {
			if decimals == maxDecimals {
				return nil, 0
			}
		}
	}
	scale := math.Pow10(decimals)
	for _, v := range values {
		if !fits(v, scale) {
			return nil, 0
		}
		whole = append(whole, int64(math.Round(v*scale)))
	}
	return whole, decimals
}

// decoder reads zeros once it has failed.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) uvarint(limit uint64) uint64 {
	v, n := binary.Uvarint(d.data)
	if d.failed = d.failed || n <= 0 || v > limit; d.failed {
		return 0
	}
	d.data = d.data[n:]
	return v
}

func (d *decoder) count() int { return int(d.uvarint(uint64(len(d.data)))) }

func (d *decoder) numbers() []float64 {
	values := make([]float64, d.count())
	kind := d.uvarint(asCurvature)
	if kind >= asSteps {
		var at, step int64
		for i := range values {
			zigzag := d.uvarint(math.MaxUint64)
			if kind == asSteps {
				step = 0
			}
			step += int64(zigzag>>1) ^ -int64(zigzag&1)
			at += step
			values[i] = float64(at)
		}
		scale, unit := math.Pow10(int(d.uvarint(maxDecimals))), float64(d.uvarint(1<<50))
		for i := range values {
			values[i] = values[i] * unit / scale
		}
		return values
	}
	width := 8 >> kind
	if d.failed = d.failed || len(d.data) < width*len(values); d.failed {
		return nil
	}
	for i := range values {
		var bits uint64
		for plane := range width {
			bits |= uint64(d.data[plane*len(values)+i]) << (8 * plane)
		}
		if values[i] = math.Float64frombits(bits); kind == asSingles {
			values[i] = float64(math.Float32frombits(uint32(bits)))
		}
	}
	d.data = d.data[width*len(values):]
	return values
}

func (d *decoder) rows(limit int) (rows []int32) {
	next := 0
	for range d.count() {
		next += int(d.uvarint(math.MaxInt32))
		if d.failed = d.failed || next >= limit; d.failed {
			return nil
		}
		rows, next = append(rows, int32(next)), next+1
	}
	return rows
}
