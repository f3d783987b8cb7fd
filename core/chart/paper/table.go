package paper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/chart/mathtext"
	"github.com/rollscope/rollscope/core/format/plain"
)

// widest is how many columns of intervals suit a page.
const widest = 4

// A setting is a table arranged for reading.
type setting struct {
	columns []chart.Column
	rows    [][]chart.Cell
	counts  bool   // each cell gives its own n
	key     string // what the caption adds
}

// typeset also says n as seldom as it can: in the caption, or else once for each row or column.
func typeset(table chart.Table) setting {
	s := setting{columns: slices.Clone(table.Columns), rows: slices.Clone(table.Rows)}
	if tasks := len(s.columns) - 1; table.ID == "scores" && tasks > widest && tasks > len(s.rows) {
		s.transpose()
	}
	cells := slices.Concat(s.rows...)
	columns := make([][]chart.Cell, len(s.columns))
	for i, cell := range cells {
		columns[i%len(columns)] = append(columns[i%len(columns)], cell)
	}
	mixed := func(cells []chart.Cell) bool { return sharedCount(cells) < 0 }
	switch n := sharedCount(cells); {
	case n == 0:
	case n > 0:
		s.key = fmt.Sprintf("Each number rests on n = %s. ", count(n, "run"))
	case !slices.ContainsFunc(s.rows, mixed):
		s.columns = append(s.columns, chart.Column{Name: "n", Numeric: true})
		for i, row := range s.rows {
			s.rows[i] = append(slices.Clone(row), chart.Cell{Text: positive(sharedCount(row))})
		}
	case !slices.ContainsFunc(columns, mixed):
		for i, column := range columns {
			if n := sharedCount(column); n > 0 {
				s.columns[i].Name += fmt.Sprintf(" (n = %d)", n)
			}
		}
	default:
		s.counts = true
	}
	if slices.ContainsFunc(cells, func(c chart.Cell) bool { return c.Best }) {
		s.key += "Bold marks the best estimate, and is no test of significance."
	}
	return s
}

// sharedCount is the n of all the cells that have one. It is 0 if none has, and −1 if they differ.
func sharedCount(cells []chart.Cell) (n int) {
	for _, cell := range cells {
		if n > 0 && cell.N > 0 && cell.N != n {
			return -1
		}
		n = max(n, cell.N)
	}
	return n
}

// transpose gives each task a row and each group a column.
func (s *setting) transpose() {
	columns, rows := []chart.Column{{Name: "Task"}}, make([][]chart.Cell, len(s.columns)-1)
	for i, task := range s.columns[1:] {
		rows[i] = []chart.Cell{{Text: task.Name}}
		for _, row := range s.rows {
			rows[i] = append(rows[i], row[i+1])
		}
	}
	for _, row := range s.rows {
		columns = append(columns, chart.Column{Name: row[0].Text, Numeric: true})
	}
	s.columns, s.rows = columns, rows
}

// markdown escapes all that CommonMark or GitHub could read as markup, mathematics or a link.
var markdown = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`,
)

func markdownText(text string) string { return markdown.Replace(mathtext.Unicode(plain.Line(text))) }

func markdownTable(item Item, s setting) string {
	var text strings.Builder
	line := func(cell func(i int) string) {
		for i := range s.columns {
			text.WriteString("| " + cell(i) + " ")
		}
		text.WriteString("|\n")
	}
	line(func(i int) string { return markdownText(s.columns[i].Name) })
	line(func(i int) string { return map[bool]string{false: ":--", true: "--:"}[s.columns[i].Numeric] })
	for _, row := range s.rows {
		line(func(i int) string {
			c := row[i]
			cell := markdownText(c.Text)
			if c.Best && cell != "" {
				cell = "**" + cell + "**"
			}
			if c.LowText != "" {
				cell += fmt.Sprintf(" [%s, %s]", c.LowText, c.HighText)
			}
			if s.counts && c.N > 0 {
				cell += fmt.Sprintf(", n = %d", c.N)
			}
			return cell
		})
	}
	return text.String() + "\nTable: " + markdownText(item.Caption) + "\n"
}
