package motion

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func replaced(file []byte, from, to string) []byte {
	return bytes.Replace(file, []byte(from), []byte(to), 1)
}

func TestErrorsNameTheCause(t *testing.T) {
	rows := rowsOf(walk().Frames)
	trajectory := func(edit func(frame, column int, v float64) float64) []byte {
		return npyOf("<f8", false, []int{31, 182}, func(i []int) float64 { return edit(i[0], i[1], float64(rows[i[0]][i[1]])) })
	}
	with := func(frame, first, last int, value float64) []byte {
		return trajectory(func(f, column int, v float64) float64 {
			if f == frame && first <= column && column <= last {
				return value
			}
			return v
		})
	}
	zeros := func(descr string, shape ...int) []byte {
		return npyOf(descr, false, shape, func([]int) float64 { return 0 })
	}
	npy, mixamo := walk().NPY(), plainExport().file(walk().Frames)
	deep := func(frame, column int, value any) []byte {
		return deepMimicOf(3, 0.1, func(rows [][]any) { rows[frame][column] = value })
	}
	mapped := func(text string) Options { return Options{JointMap: []byte(text)} }
	for want, test := range map[string]struct {
		file    []byte
		options Options
	}{
		"it is empty":                    {file: []byte(" \n")},
		"not a DeepMimic motion, a .npy": {file: []byte("x,y\n1,2\n")},
		"at most 256 MiB":                {file: make([]byte, MaxBytes+1)},

		"frame 5 has NaN in column 100":                           {file: with(5, 100, 100, math.NaN())},
		"frame 6 has 1e+300":                                      {file: with(6, 0, 0, 1e300)},
		"frame 7 has no rotation for torso":                       {file: with(7, 46, 49, 0)},
		"wrong skeleton: torso is on average":                     {file: trajectory(func(_, _ int, v float64) float64 { return 100 * v })},
		"wrong skeleton: its shape [4, 260] is that of 19 bodies": {file: zeros("<f4", 4, 260)},
		"shape is [4, 181]":                                       {file: zeros("<f4", 4, 181)},
		"shape is [182], but":                                     {file: zeros("<f4", 182)},
		"shape [0, 182] is empty":                                 {file: zeros("<f4", 0, 182)},
		"at least 2":                                              {file: zeros("<f4", 1, 182)},
		"whole numbers":                                           {file: zeros("<i8", 2, 182)},
		"clip 0: frame 0 has no rotation":                         {file: zeros("<f4", 2, 2, 182)},
		"pickled objects are never loaded":                        {file: replaced(npy, "'<f4'", "'|O' ")},
		"its header is cut short":                                 {file: npy[:60]},
		"needs 22568 bytes, and it has 22567":                     {file: npy[:len(npy)-1]},
		"the mask's shape is [30], but it must be [31]":           {npy, Options{Mask: zeros("|b1", 30)}},
		"the mask: it is not a whole NumPy array":                 {npy, Options{Mask: []byte("1 1 0")}},
		"a mask goes only with":                                   {mixamo, Options{Mask: zeros("|b1", 31)}},

		"frame 1 has NaN in column 9":                                  {file: replaced(deep(1, 9, "?"), `"?"`, "NaN")},
		"frame 2 has null in column 3":                                 {file: deep(2, 3, nil)},
		"frame 1 has the frame time 0,":                                {file: deep(1, 0, 0)},
		"frame 0 has the frame time 33,":                               {file: deep(0, 0, 33)},
		"frame 0 has no rotation for head":                             {file: deep(0, 12, 0)},
		"frame 1 has 43 numbers, and the humanoid's skeleton needs 44": {file: deepMimicOf(2, 0.1, func(rows [][]any) { rows[1] = rows[1][1:] })},
		"it lasts 0.01 s":                                              {file: deepMimicOf(2, 0.01, nil)},
		"the limit is 100000":                                          {file: deepMimicOf(3400, 1, nil)},
		"line 9: the JSON is cut short":                                {file: bytes.Join(bytes.Split(deep(0, 1, 0), []byte("\n"))[:9], []byte("\n"))},
		"limit of 100 levels":                                          {file: []byte(`{"Frames": ` + strings.Repeat("[", 101))},
		`2 rows in "Frames"`:                                           {file: humanoid.JSON()},

		"line 119: the frame time is 30":                             {file: replaced(mixamo, "Time: 0.0333", "Time: 30")},
		`line 120: frame 0 has "nan" as value 1`:                     {file: replaced(mixamo, "0.0333\n", "0.0333\nnan ")},
		"line 120: frame 0 has 73 values, and the skeleton has 72":   {file: replaced(mixamo, "0.0333\n", "0.0333\n1 ")},
		"it announces 32 frames and has 31":                          {file: replaced(mixamo, "Frames: 31", "Frames: 32")},
		"line 119: it makes a clip of 100001 frames":                 {file: replaced(mixamo, "Frames: 31", "Frames: 100001")},
		"cut short before its first frame":                           {file: []byte("HIERARCHY\nROOT a\n{\nOFFSET 0 0")},
		`line 5: "Wposition" is not a channel`:                       {file: replaced(mixamo, "Xposition", "Wposition")},
		"at most 1024 joints":                                        {file: []byte("HIERARCHY ROOT a {" + strings.Repeat(" JOINT a {", 2000))},
		"a second skeleton":                                          {file: replaced(mixamo, "MOTION", "ROOT b { }\nMOTION")},
		"named as a right leg; a BVH file can have a joint map":      {file: bytes.ReplaceAll(mixamo, []byte("Right"), []byte("Other"))},
		`it lacks the joint map's "Pelvis"; it has "mixamorig:Hips"`: {mixamo, mapped(`{"bodies": {"pelvis": "Pelvis"}}`)},
		`has no body "hips"`:                                         {mixamo, mapped(`{"bodies": {"hips": "Hips"}}`)},
		`a joint for the root, "pelvis"`:                             {mixamo, mapped(`{"bodies": {"head": "Head"}}`)},
		"no length to scale":                                         {mixamo, mapped(`{"bodies": {"pelvis": "Hips"}}`)},
		`"pelvis" needs the name of a joint`:                         {mixamo, mapped(`{"bodies": {"pelvis": 0}}`)},
		`the joint map: it needs "bodies"`:                           {mixamo, mapped(`{"pelvis": "Hips"}`)},
		"format version 2":                                           {mixamo, mapped(`{"version": 2}`)},
		`"up" is "top"`:                                              {mixamo, mapped(`{"up": "top"}`)},
	} {
		clips, _, err := Read("file", test.file, humanoid, test.options)
		if err == nil || clips != nil || !strings.HasPrefix(err.Error(), "file: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for _, file := range [][]byte{npy, mixamo, deep(0, 1, 0)} {
		if _, _, err := Read("file", file, hopper(t), Options{}); err == nil || !strings.Contains(err.Error(), "wrong skeleton") {
			t.Errorf("got %v for the hopper", err)
		}
	}
}

func TestNotices(t *testing.T) {
	slow := walk()
	for _, frame := range slow.Frames {
		frame[7*13] *= 2
		frame[7*13+2] *= 2
	}
	for want, file := range map[string][]byte{
		"a frame time of 0.0166 s": slow.NPY(),
		"lifted more than":         deepMimicOf(3, 0.1, func(rows [][]any) { rows[1][2] = 0 }),
		"does not repeat":          replaced(deepMimicOf(2, 0.5, func(rows [][]any) { rows[1][2] = 2 }), "none", "wrap"),
		"announces only 20 frames": replaced(walk().BVH(humanoid), "Frames: 31", "Frames: 20"),
	} {
		if _, notices := readWith(t, file, humanoid, Options{}); !strings.Contains(notices, want) {
			t.Errorf("got %q, want %q", notices, want)
		}
	}
}

func TestDamagedFilesGiveAnErrorOrASoundClip(t *testing.T) {
	short := FromStates("", stride(5, 6), humanoid)
	files := [][]byte{short.NPY(), short.BVH(humanoid), plainExport().file(short.Frames), deepMimicOf(3, 0.1, nil)}
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range files {
			from := rapid.IntRange(0, len(file)).Draw(t, "from")
			to := rapid.SampledFrom([]int{from, min(from+1, len(file)), min(from+40, len(file)), len(file)}).Draw(t, "to")
			patch := rapid.SampledFrom([]string{"", "0", "9", "-", "e9", "{", "}", "\n", " ", "\xff", "End Site {", "CHANNELS 1 Xposition "}).Draw(t, "patch")
			clips, _, _ := Read("file", slices.Concat(file[:from], []byte(patch), file[to:]), humanoid, Options{})
			for _, clip := range clips {
				if len(clip.Frames) < 2 || clip.Cycle > len(clip.Frames) || slices.ContainsFunc(slices.Concat(slices.Concat(clip.Frames, clip.Eased)...), func(v float32) bool { return v-v != 0 }) {
					t.Fatalf("%d frames, a cycle of %d, or a number that is not finite", len(clip.Frames), clip.Cycle)
				}
			}
		}
	})
}
