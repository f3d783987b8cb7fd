// Package mathtext reads the mathematics that a label holds between dollar signs, such as $\lambda_{GAE} = 10^{-3}$.
//
// It knows Greek letters, common symbols, \mathrm and one level of subscripts and superscripts. A formula with anything else
// stays the text that it is, so no command of a user's is ever passed on.
package mathtext

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Script is how far a span is raised.
type Script int

// The scripts.
const (
	Base Script = iota
	Sub
	Super
)

// Span is text in one style.
type Span struct {
	Text   string
	Italic bool
	Script Script
}

// formula matches as Pandoc does: with no space inside either sign, and no digit after the second. So "$5 or $6" is none.
var formula = regexp.MustCompile(`\$([^\s$](?:[^$]*[^\s$])?)\$(\d?)`)

// Parse divides a label into spans.
func Parse(label string) []Span {
	var p parser
	start := 0
	for _, m := range formula.FindAllStringSubmatchIndex(label, -1) {
		inner := parser{rest: label[m[2]:m[3]]}
		if m[4] < m[5] || !inner.list(Span{Italic: true}, 0) {
			continue
		}
		p.add(Span{}, label[start:m[0]])
		p.spans, start = append(p.spans, inner.spans...), m[1]
	}
	p.add(Span{}, label[start:])
	return p.spans
}

type parser struct {
	rest  string
	spans []Span
}

func (p *parser) add(style Span, text string) {
	if text == "" {
		return
	}
	if last := len(p.spans) - 1; last >= 0 {
		if style.Text = p.spans[last].Text; style == p.spans[last] {
			p.spans[last].Text += text
			return
		}
	}
	style.Text = text
	p.spans = append(p.spans, style)
}

const maxDepth = 8

// list reads up to the brace that closes a group or, at depth 0, to the end. It reports whether all of it is known.
func (p *parser) list(style Span, depth int) bool {
	for p.rest != "" {
		if rest, closed := strings.CutPrefix(p.rest, "}"); closed {
			p.rest = rest
			return depth > 0
		}
		if !p.atom(style, depth) {
			return false
		}
	}
	return depth == 0
}

// atom reads one character, command, group or script.
func (p *parser) atom(style Span, depth int) bool {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	switch {
	case size == 0, depth > maxDepth, strings.ContainsRune("}#%&~", r):
		return false
	case r == '{':
		return p.list(style, depth+1)
	case r == '_' || r == '^':
		nested := style.Script != Base
		style.Script, p.rest = map[rune]Script{'_': Sub, '^': Super}[r], strings.TrimLeft(p.rest, " ")
		return !nested && p.atom(style, depth+1)
	case r == '\\':
		return p.command(style, depth)
	case r != ' ' || !style.Italic: // only \text keeps its spaces
		p.symbol(style, r)
	}
	return true
}

var commandName = regexp.MustCompile(`^([A-Za-z]+ *|.)`)

func (p *parser) command(style Span, depth int) bool {
	whole := commandName.FindString(p.rest)
	name := strings.TrimSpace(whole)
	p.rest = p.rest[len(whole):]
	upright := style
	upright.Italic = false
	switch name {
	case "mathrm", "text", "textrm", "operatorname":
		return p.atom(upright, depth+1)
	case "log", "ln", "exp", "max", "min", "tanh":
		if p.add(upright, name); p.rest != "" && !strings.ContainsAny(p.rest[:1], "_^(}") {
			p.add(upright, " ")
		}
	case "", ",", ";":
		p.add(upright, " ")
		return whole != ""
	case "%", "_", "{", "}", "&", "#":
		p.add(upright, name)
	default:
		r, known := symbols[name]
		p.symbol(style, r)
		return known
	}
	return true
}

// symbol sets a character as TeX does: small and Latin letters lean, and a relation has room on each side.
func (p *parser) symbol(style Span, r rune) {
	text := string(r)
	switch {
	case r == '-' && style.Italic:
		text = "−"
	case strings.ContainsRune("=<>≤≥≠≈→←", r) && style.Italic && style.Script == Base && len(p.spans) > 0 && p.rest != "":
		text = " " + text + " "
	}
	style.Italic = style.Italic && (unicode.IsLower(r) || unicode.Is(unicode.Latin, r))
	p.add(style, text)
}

var symbols = func() map[string]rune {
	all := map[string]rune{}
	for pair := range strings.FieldsSeq(`αalpha βbeta γgamma δdelta εepsilon εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi
		ρrho σsigma τtau υupsilon φphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
		×times ·cdot ±pm ÷div ≤le ≤leq ≥ge ≥geq ≠ne ≠neq ≈approx ~sim ∞infty ∂partial ∇nabla ℓell →to →rightarrow ←leftarrow
		↑uparrow ↓downarrow †dagger *ast *star |mid …dots …ldots`) {
		r, size := utf8.DecodeRuneInString(pair)
		all[pair[size:]] = r
	}
	return all
}()

// scripts holds the characters that Unicode has as subscripts and as superscripts, each after its plain form.
var scripts = map[Script]string{
	Sub:   "0₀1₁2₂3₃4₄5₅6₆7₇8₈9₉+₊−₋=₌(₍)₎aₐeₑhₕiᵢjⱼkₖlₗmₘnₙoₒpₚrᵣsₛtₜuᵤvᵥxₓ",
	Super: "0⁰1¹2²3³4⁴5⁵6⁶7⁷8⁸9⁹+⁺−⁻=⁼(⁽)⁾iⁱkᵏnⁿtᵗTᵀ",
}

// Unicode writes a label for where there is only plain text. A script that Unicode lacks keeps its _ or ^.
func Unicode(label string) string {
	if !strings.Contains(label, "$") {
		return label
	}
	var text strings.Builder
	var script string
	spans := Parse(label)
	for i, span := range spans {
		if span.Script == Base {
			text.WriteString(span.Text)
			continue
		}
		if script += span.Text; i+1 == len(spans) || spans[i+1].Script != span.Script {
			text.WriteString(raised(script, span.Script))
			script = ""
		}
	}
	return text.String()
}

func raised(text string, script Script) string {
	var small strings.Builder
	for _, r := range text {
		_, after, found := strings.Cut(scripts[script], string(r))
		if !found || after == "" {
			return map[Script]string{Sub: "_", Super: "^"}[script] + text
		}
		form, _ := utf8.DecodeRuneInString(after)
		small.WriteRune(form)
	}
	return small.String()
}
