package table

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func read(text string, decimal byte) (*Table, []Problem, error) {
	var problems Problems
	t, err := Read(NewLines(bufio.NewReader(strings.NewReader(text))), Options{Decimal: decimal}, &problems)
	return t, problems.List(), err
}

func TestNumbersAreReadExactlyAsStrconvReadsThem(t *testing.T) {
	printed := rapid.Custom(func(t *rapid.T) string {
		return strconv.FormatFloat(rapid.Float64Range(-1e9, 1e9).Draw(t, "v"), rapid.SampledFrom([]byte("efg")).Draw(t, "format"), rapid.IntRange(-1, 20).Draw(t, "digits"), 64)
	})
	typed := rapid.StringMatching(`-?\d{1,22}(\.\d{0,24})?([eE][-+]?\d{1,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.OneOf(printed, typed), 50, 50).Draw(t, "numbers") {
			want, _ := strconv.ParseFloat(text, 64)
			rest := rapid.SampledFrom([]string{"", ",", ",12345678", ";é12345678"}).Draw(t, "rest")
			if got, end := scanNumber([]byte(text+rest), 0, '.'); end != len(text) || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s is read as %v, want %v", text, got, want)
			}
		}
	})
}

func TestEveryWayOfSavingATableGivesTheSameNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := []string{"step", "récompense", "eval/mean reward"}
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(-99999, 99999), 3, 3), 1, 400).Draw(t, "rows")
		separator := rapid.SampledFrom([]string{",", ";", "\t", "|"}).Draw(t, "separator")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r\r\n", "\r", "\n\n", "\n" + separator + separator + "\n"}).Draw(t, "end")
		wrap := rapid.SampledFrom([]string{"%s", " %s ", `"%s"`}).Draw(t, "wrap")
		mark := rapid.SampledFrom([]string{".", ","}).Draw(t, "mark")
		if mark == separator {
			wrap = `"%s"`
		}
		line := func(cells ...string) string {
			for i := range cells {
				cells[i] = fmt.Sprintf(wrap, cells[i])
			}
			return strings.Join(cells, separator) + end
		}
		text := rapid.SampledFrom([]string{"", "Results, final" + end, "# seed: 3" + end}).Draw(t, "title")
		text += line(strings.ToUpper(names[0]), names[1], names[2])
		for _, row := range rows {
			number := func(i int) string { return strings.Replace(fmt.Sprintf("%.2f", float64(row[i])/100), ".", mark, 1) }
			text += line(number(0), number(1), number(2))
		}
		got, problems, err := read(text, 0)
		if err != nil || problems != nil || got.Rows != len(rows) || !got.Has(names...) {
			t.Fatalf("%.200q: %v, %+v", text, err, problems)
		}
		for i, name := range names {
			if !slices.EqualFunc(got.Find(name).Values(), rows, func(v float64, row []int) bool { return v == float64(row[i])/100 }) {
				t.Fatalf("%.200q: %s is %v", text, name, got.Find(name).Values())
			}
		}
	})
}

func TestAwkwardCells(t *testing.T) {
	for _, c := range []struct {
		text    string
		decimal byte
		want    []float64
		problem string
	}{
		{"x,y\n1,tensor(2.5)\n2,\"tensor(3., device='cuda:0')\"\n3,np.float32(4)\n4,[5.]\n", 0, []float64{2.5, 3, 4, 5}, ""},
		{"x,y\n1,\"1,234.5\"\n2,\u22122\n3,50%\n4,+1\n", 0, []float64{1234.5, -2, 0.5, 1}, ""},
		{"x;y\n1;1.234,5\n2;20.000\n", 0, []float64{1234.5, 20000}, ""},
		{"x;y\n1;1.234\n2;2.345\n", 0, []float64{1.234, 2.345}, "2: 1.234 is ambiguous"},
		{"x;y\n1;1.234\n2;2.345\n", ',', []float64{1234, 2345}, ""},
		{"x,y\n1,nan\n2,\n3,None\n4,N/A\n5,1\n", 0, []float64{1}, ""},
		{"x,y,note\n1,2,\"two\nlines\"\n2,3,\"open\n3,4,fine\n", 0, []float64{2, 4}, "4: a quote is never closed"},
		{"x,y\n1,2\n2,3,4\n3,5\n", 0, []float64{2, 5}, "3: wrong number of fields"},
		{"x,y\n1,2\nx,y\n2,3\x00\x00\x00", 0, []float64{2, 3}, ""},
		{"My runs, 3 May\nlr,0.001\n\nx,y\n1,2\n", 0, []float64{2}, ""},
		{"Runs, tuned, final\nx,y\n1,2\n", 0, []float64{2}, ""},
		{"# x y\n1 2.5\n2   3.5\n", 0, []float64{2.5, 3.5}, ""},
		{"x,y,r\xe9\n1,2,3\n", 0, []float64{2}, "1: the file is not UTF-8"},
	} {
		got, problems, err := read(c.text, c.decimal)
		said := ""
		for _, p := range problems {
			said += fmt.Sprintf("%d: %s", p.Line, p.Message)
		}
		if err != nil || !slices.Equal(got.Find("y").Values(), c.want) || !strings.HasPrefix(said, c.problem) || c.problem == "" && said != "" {
			t.Errorf("%q: %v, %v, %s", c.text, got.Find("y").Values(), err, said)
		}
	}
}

func TestManyProblemsAreCounted(t *testing.T) {
	_, problems, _ := read("x,y\n"+strings.Repeat("1,2\n3,4\n5,6,7\n", 100), 0)
	if last := problems[len(problems)-1]; len(problems) != maxProblems+1 || !strings.HasPrefix(last.Message, "80 more") || !last.Lost {
		t.Errorf("%d problems, the last %+v", len(problems), last)
	}
}

func TestACutNumberAfterAShortRiseIsLeftOut(t *testing.T) {
	for last, rows := range map[string]int{"5": 4, "6": 4, "50": 5, "38": 5, "5.5": 5, "5\n": 5, "0": 5} {
		if got, _, err := read("step,return\n1,10.25\n2,20.5\n3,30.75\n4,40.125\n5,"+last, 0); err != nil || got.Rows != rows {
			t.Errorf("%q: %d rows, want %d (%v)", last, got.Rows, rows, err)
		}
	}
}
