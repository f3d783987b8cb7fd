package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/stats"
)

// A tick with no label is a minor one.
type tick struct {
	share float64
	label string
}

// ticks returns the densest round ticks that leave each label the room it needs along an axis of the given length.
func (s *scale) ticks(length float64, room func(label string) float64) []tick {
	var best []tick
	for _, values := range s.candidates() {
		ticks, fits := make([]tick, len(values)), true
		for i, label := range labelsOf(values, s.Log) {
			ticks[i] = tick{s.share(values[i]), label}
			fits = fits && (i == 0 || snap((ticks[i].share-ticks[i-1].share)*length) >= snap((room(label)+room(ticks[i-1].label))/2))
		}
		// One tick gives no scale, so two are taken even if they are close.
		if len(ticks) > len(best) && (fits || len(best) < 2 && len(ticks) <= 3) {
			best = ticks
		}
	}
	if s.Log && s.high-s.low < length/12 {
		for _, v := range s.decades(1, 1, 2, 3, 4, 5, 6, 7, 8, 9) {
			best = append(best, tick{share: s.share(v)})
		}
	}
	return best
}

const maxTicks = 8

// candidates lists sets of round values, roughly from the sparsest to the densest.
func (s *scale) candidates() (all [][]float64) {
	add := func(values []float64) {
		if len(values) <= maxTicks+1 {
			all = append(all, values)
		}
	}
	low, high := s.low, s.high
	if s.Log {
		for _, stride := range []int{200, 100, 50, 20, 10, 5, 3, 2, 1} {
			add(s.decades(stride, 1))
		}
		if high-low < 3 {
			add(s.decades(1, 1, 3))
			add(s.decades(1, 1, 2, 5))
		}
		if high-low >= 1 {
			return all
		}
		low, high = math.Pow(10, low), min(math.Pow(10, high), huge)
	}
	top := exponent(high - low)
	for power := top; power >= top-1; power-- {
		for _, factor := range []float64{5, 2.5, 2, 1} {
			step := decimal(factor, power)
			if factor == 2.5 && power < 1 || s.whole && step < 1 && high-low >= 1 || !(step > 0) || (high-low)/step > maxTicks {
				continue
			}
			var values []float64
			for i := range maxTicks + 3 {
				if v := stats.Round((math.Floor(low/step)+float64(i))*step, 14) + 0; s.shows(v) && math.Abs(v) <= huge { // adding 0 turns −0 into 0
					values = append(values, v)
				}
			}
			add(values)
		}
	}
	return all
}

// decades returns the multiples of every stride-th power of ten that a log axis shows.
func (s *scale) decades(stride int, factors ...float64) (values []float64) {
	for power := int(math.Floor(s.low)); power <= int(math.Ceil(s.high)); power++ {
		for _, factor := range factors {
			if v := decimal(factor, power); power%stride == 0 && s.shows(v) {
				values = append(values, v)
			}
		}
	}
	return values
}

// decimal is the float nearest to factor × 10^power.
func decimal(factor float64, power int) float64 {
	v, _ := strconv.ParseFloat(fmt.Sprintf("%ge%d", factor, power), 64)
	return v
}

func exponent(v float64) int {
	_, digits, _ := strings.Cut(strconv.FormatFloat(v, 'e', 9, 64), "e")
	power, _ := strconv.Atoi(digits)
	return power
}

// labelsOf writes rising values as 0.5, 1.0 or as 250k, 1.5M, and the very small or large as 2e−5.
func labelsOf(values []float64, log bool) []string {
	if len(values) == 0 {
		return nil
	}
	largest := max(-values[0], values[len(values)-1])
	labels, decimals := make([]string, len(values)), 0
	for _, v := range values {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
		decimals = max(decimals, len(fraction))
	}
	// 10.001k would be harder to read than 10001.
	abridge := largest >= 1e4 && !slices.ContainsFunc(values, func(v float64) bool { return v != stats.Round(v, 4) })
	for i, v := range values {
		size, places := largest, decimals
		if log {
			size, places = v, -1
		}
		switch power := exponent(v); {
		case v != 0 && (size < 1e-3 || size >= 1e15):
			digits, _, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
			labels[i] = fmt.Sprintf("%se%d", digits, power)
		case v == 0:
			labels[i] = "0"
		case abridge && power >= 3:
			labels[i] = strconv.FormatFloat(stats.Round(v/math.Pow10(power/3*3), 4), 'f', -1, 64) + string(" kMBT"[power/3])
		default:
			labels[i] = strconv.FormatFloat(v, 'f', places, 64)
		}
		labels[i] = strings.ReplaceAll(labels[i], "-", "−")
	}
	return labels
}
