package paper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/internal/plain"
)

// widest is how many columns of intervals suit a page.
const widest = 4

// A setting is a table arranged for reading.
type setting struct {
	columns []chart.Column
	rows    [][]chart.Cell
	counts  bool   // the cells differ in n, so each gives its own
	key     string // what the caption adds
}

func typeset(table chart.Table) setting {
	s := setting{columns: table.Columns, rows: table.Rows}
	if tasks := len(s.columns) - 1; table.ID == "scores" && tasks > widest && tasks > len(s.rows) {
		s.transpose()
	}
	var counts []int
	best := false
	for _, row := range s.rows {
		for _, cell := range row {
			if best = best || cell.Best; cell.N > 0 {
				counts = append(counts, cell.N)
			}
		}
	}
	if s.counts = counts != nil && slices.Min(counts) != slices.Max(counts); counts != nil && !s.counts {
		s.key = fmt.Sprintf("Each number rests on n = %s. ", count(counts[0], "run"))
	}
	if best {
		s.key += "Bold marks the best estimate among the groups, and is no test of significance."
	}
	return s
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

func markdownTable(item Item, s setting) string {
	var text strings.Builder
	line := func(cell func(i int) string) {
		for i := range s.columns {
			text.WriteString("| " + cell(i) + " ")
		}
		text.WriteString("|\n")
	}
	line(func(i int) string { return markdown.Replace(plain.Line(s.columns[i].Name)) })
	line(func(i int) string { return map[bool]string{false: ":--", true: "--:"}[s.columns[i].Numeric] })
	for _, row := range s.rows {
		line(func(i int) string {
			c := row[i]
			cell := markdown.Replace(plain.Line(c.Text))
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
	return text.String() + "\nTable: " + markdown.Replace(item.Caption) + "\n"
}
