package paper

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/chart/mathtext"
	"github.com/rollscope/rollscope/core/format/plain"
)

// longestFloat is how many rows fit a page with their caption.
const longestFloat = 36

// A tex is a piece of LaTeX. It is ASCII, and needs no font but those of every installation, in any encoding.
type tex struct {
	bytes.Buffer
	lacked []rune
}

func (t *tex) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

func (t *tex) caption(item Item) string {
	// The short form keeps a list of figures readable, and each line of the .aux file short.
	return fmt.Sprintf("\\caption[{%s}]{%s}\n\\label{%s}", t.escape(item.Title), t.escape(item.Caption), strings.TrimPrefix(item.Stem, prefix))
}

func (t *tex) figure(item Item) {
	t.line(`%% Needs \usepackage{graphicx}. The figure has its final size, so do not scale it.`)
	t.line("\\begin{figure}[tbp]\n\\centering\n\\includegraphics{%s.pdf}\n%s\n\\end{figure}", item.Stem, t.caption(item))
}

func (t *tex) table(item Item, s setting) {
	// Intervals have a column of their own, so that the estimates line up.
	alignment, heads, split := "", make([]string, len(s.columns)), make([]bool, len(s.columns))
	for i, column := range s.columns {
		heads[i] = t.escape(column.Name)
		split[i] = slices.ContainsFunc(s.rows, func(row []chart.Cell) bool { return texDetail(row[i], s.counts) != "" })
		switch {
		case split[i]:
			alignment, heads[i] = alignment+`r@{\ }l`, `\multicolumn{2}{c}{`+heads[i]+"}"
		case column.Numeric:
			alignment += "r"
		default:
			alignment += "l"
		}
	}
	head := "\\toprule\n" + strings.Join(heads, " & ") + " \\\\\n\\midrule"
	var body strings.Builder
	for _, row := range s.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = t.cell(cell)
			if split[i] {
				cells[i] += " & " + texDetail(cell, s.counts)
			}
		}
		body.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	if len(s.rows) > longestFloat {
		t.line(`%% Needs \usepackage{booktabs,longtable}.`)
		t.line("{\\footnotesize\\setlength{\\tabcolsep}{4pt}\\setlength{\\LTcapwidth}{\\linewidth}\n\\begin{longtable}{@{}%s@{}}", alignment)
		t.line("%s \\\\\n%s\n\\endfirsthead\n%[2]s\n\\endhead\n\\bottomrule\n\\endfoot\n%s\\end{longtable}}", t.caption(item), head, &body)
		return
	}
	t.line(`%% Needs \usepackage{booktabs,graphicx}. A table that is wider than the line shrinks to it.`)
	t.line("\\begin{table}[tbp]\n\\centering\n%s\n\\medskip\\small", t.caption(item))
	t.line(`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%`)
	t.line("\\begin{tabular}{@{}%s@{}}\n%s\n%s\\bottomrule\n\\end{tabular}}\n\\end{table}", alignment, head, &body)
}

func (t *tex) cell(c chart.Cell) string {
	if c.Value == nil {
		return t.escape(c.Text)
	}
	text := "$" + texNumber(c.Text) + "$"
	if c.Best {
		text = `{\boldmath` + text + "}"
	}
	return text
}

func texDetail(c chart.Cell, counts bool) string {
	var details []string
	if c.LowText != "" {
		details = append(details, fmt.Sprintf("$[%s, %s]$", texNumber(c.LowText), texNumber(c.HighText)))
	}
	if counts && c.N > 0 {
		details = append(details, fmt.Sprintf("$n{=}%d$", c.N))
	}
	if details == nil {
		return ""
	}
	return `{\scriptsize` + strings.Join(details, " ") + "}"
}

var (
	power     = regexp.MustCompile(`e\+?(-?)0*(\d+)`)
	notFinite = strings.NewReplacer("+Inf", `\infty`, "Inf", `\infty`, "NaN", `\mathrm{NaN}`)
)

func texNumber(text string) string {
	return notFinite.Replace(power.ReplaceAllString(text, `{\times}10^{$1$2}`))
}

// escape sets a label. Its mathematics is written anew from what was read, so none of its commands is passed on.
func (t *tex) escape(label string) string {
	var set strings.Builder
	for _, span := range mathtext.Parse(plain.Line(label)) {
		text := t.literal(span.Text)
		if span.Italic && strings.ContainsFunc(span.Text, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
			text = `\textit{` + text + "}"
		}
		if command := map[mathtext.Script]string{mathtext.Sub: `\textsubscript`, mathtext.Super: `\textsuperscript`}[span.Script]; command != "" {
			text = command + "{" + text + "}"
		}
		set.WriteString(text)
	}
	return set.String()
}

// literal sets any text as itself. What pdfLaTeX has no glyph for stands as its code point.
func (t *tex) literal(text string) string {
	var set strings.Builder
	previous := ' '
	for _, r := range text {
		parts := []rune(norm.NFD.String(string(r)))
		switch command, known := texCommands[r]; {
		case r == '-' && previous == '-' || r == '\'' && previous == '\'' || r == ',' && previous == ',': // no ligature
			set.WriteString("{}" + string(r))
		case known:
			set.WriteString(command)
		case r <= unicode.MaxASCII:
			set.WriteRune(r)
		case len(parts) == 2 && parts[0] <= unicode.MaxASCII && unicode.IsLetter(parts[0]) && texAccents[parts[1]] != "":
			letter := string(parts[0])
			if letter == "i" && !strings.ContainsAny(texAccents[parts[1]], "cdb") {
				letter = `\i`
			}
			fmt.Fprintf(&set, `\%s{%s}`, texAccents[parts[1]], letter)
		default:
			set.WriteString("{" + plain.Code(r) + "}")
			if !slices.Contains(t.lacked, r) {
				t.lacked = append(t.lacked, r)
			}
		}
		previous = r
	}
	return set.String()
}

func (t *tex) warnings() []string {
	if t.lacked == nil {
		return nil
	}
	return []string{plain.Lacking("LaTeX", t.lacked)}
}

var texAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u", '\u0307': ".",
	'\u0308': `"`, '\u030A': "r", '\u030B': "H", '\u030C': "v", '\u0323': "d", '\u0327': "c", '\u0331': "b",
}

// texCommands prefers mathematics to the text companion font, which a small installation has only as Type 3.
// [ and * are braced since they could follow the \\ that ends a row.
var texCommands = func() map[rune]string {
	commands := map[rune]string{
		'#': `\#`, '%': `\%`, '&': `\&`, '_': `\_`, '^': `\^{}`, '[': "{[}", ']': "{]}", '*': "{*}", '`': "{`}", '"': `\texttt{\char34}`,
		'“': "{``}", '”': "{''}", '‘': "{`}", '’': "{'}", '–': "{--}", '—': "{---}", '…': `\dots{}`,
		'ß': `\ss{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'Œ': `\OE{}`, 'ł': `\l{}`, 'Ł': `\L{}`, 'ı': `\i{}`,
	}
	for pair := range strings.FieldsSeq(`\\backslash {\{ }\} $\$ << >> |\vert ~\sim −- ±\pm ×\times ÷\div ·\cdot ≤\leq ≥\geq ≠\neq ≈\approx ∞\infty
		→\rightarrow ←\leftarrow ↑\uparrow ↓\downarrow °{}^\circ ²{}^2 ³{}^3 √\surd ∇\nabla ∂\partial ℓ\ell †\dagger •\bullet ›> µ\mu
		α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho
		σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega`) {
		symbol := []rune(pair)
		commands[symbol[0]] = "$" + string(symbol[1:]) + "$"
	}
	return commands
}()
