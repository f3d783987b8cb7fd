package render

import (
	"bytes"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/chart"
)

var hostile = []string{`</text><script>alert(1)</script>`, `a & "b" (c) \d %e`, "Größe τ≥1 Жук", "e\u0301\x00\x1b\u202e\xff\ufffe"}

// sample has a panel of each kind. Its numbers come from integer arithmetic, so they are the same on every processor.
func sample() chart.Grid {
	noise := func(i int) float64 { return float64(i*i*7919%1009)/1009 - 0.5 }
	curves := func(title string, log bool) chart.Figure {
		f := chart.Figure{Title: title, XLabel: "environment steps", YLabel: "return", Y: chart.Axis{Log: log}, Rules: []chart.Rule{{Label: "solved", At: 475}}}
		for k, name := range []string{"PPO", "DQN", "A2C, λ = 0.95"} {
			line := chart.NewLine(4*k+k, name, nil, nil)
			for i := 1; i <= 300; i++ {
				y := float64(500*i*i) / float64(i*i+2000*(3*k+1))
				line.X, line.Y = append(line.X, float64(5000*i)), append(line.Y, y)
				line.Raw = append(line.Raw, y+float64(y/4*noise(i+k)))
				line.Low, line.High = append(line.Low, y-20), append(line.High, y+20)
			}
			line.Runs, line.Band, line.Y[150+k] = 5, "95% interval of the mean", math.NaN()
			line.Marks = []chart.Mark{{Kind: []chart.MarkKind{chart.Gap, chart.Restart, chart.Drop}[k], X: line.X[149], Y: line.Y[149]}}
			f.Lines = append(f.Lines, line)
		}
		return f
	}
	bars := chart.Figure{Title: "IQM", XLabel: "normalised score", Y: chart.Axis{Categories: []string{"PPO", "DQN"}}, Rules: []chart.Rule{{At: 0.5, Vertical: true}}}
	for k, name := range bars.Y.Categories {
		line := chart.NewLine(k, name, []float64{0.4 + float64(k)/4}, []float64{float64(k)})
		line.Shape, line.Low, line.High = chart.Bars, []float64{0.3}, []float64{0.8}
		bars.Lines = append(bars.Lines, line)
	}
	trials := chart.NewLine(2, "trials", []float64{0, 1, 1}, []float64{1e-5, 3e-5, 2e-5})
	trials.Shape = chart.Dots
	search := chart.Figure{Title: "Search", XLabel: "optimiser", YLabel: "loss", X: chart.Axis{Categories: []string{"Adam", "RMSprop"}}, Lines: []chart.Line{trials}}
	return chart.Grid{Title: "Sample", Figures: []chart.Figure{curves("CartPole-v1", false), curves("Log scale", true), bars, search}}
}

func named(names ...string) chart.Grid {
	f := chart.Figure{}
	for i, name := range names {
		f.Lines = append(f.Lines, chart.NewLine(i, name, []float64{0, 1}, []float64{0, float64(i)}))
	}
	return chart.Grid{Figures: []chart.Figure{f}}
}

func file(t *testing.T, grid chart.Grid, layout chart.Layout, format Format) ([]byte, []string) {
	t.Helper()
	data, warnings, err := File(grid, layout, format)
	if err != nil {
		t.Fatal(err)
	}
	return data, warnings
}

// poppler gives a PDF to one of Poppler's programs, and returns what that prints.
func poppler(t *testing.T, pdf []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s, from poppler-utils", program)
	}
	path := filepath.Join(t.TempDir(), "figure.pdf")
	if err := os.WriteFile(path, pdf, 0o666); err != nil {
		t.Fatal(err)
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), program, append([]string{path}, args...)...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return printed
}

func decode(t *testing.T, data []byte) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

type failer interface{ Fatalf(string, ...any) }

// svgTexts parses an SVG, which may hold only the plainest elements.
func svgTexts(t failer, svg []byte) (texts []string) {
	decoder := xml.NewDecoder(bytes.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("%v", err)
		}
		if start, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "rect", "path", "circle", "text", "tspan"}, start.Name.Local) {
			t.Fatalf("the SVG has a %s", start.Name.Local)
		}
		if text, ok := token.(xml.CharData); ok && string(text) != "\n" {
			texts = append(texts, string(text))
		}
	}
}

func TestAFigureSaysWhatItShows(t *testing.T) {
	svg, warnings := file(t, sample(), chart.Layout{}, SVG)
	texts := svgTexts(t, svg)
	for _, want := range []string{"CartPole-v1", "environment steps", "500k", "1.5M", "0.1", "100", "2e−5", "solved", "RMSprop", "95% interval of the mean", "restart"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no %q among %q", want, texts)
		}
	}
	if n := bytes.Count(svg, []byte(">PPO (n = 5)<")); n != 1 || warnings != nil || slices.Contains(texts, "Sample") || len(svg) > 100_000 {
		t.Errorf("PPO is in the legend %d times, in %d bytes with the warnings %q", n, len(svg), warnings)
	}
}

func TestPDFHasItsWidthAndEmbedsItsFont(t *testing.T) {
	for _, layout := range []chart.Layout{{Width: 3.25}, {Width: 6.75, Serif: true}} {
		pdf, _ := file(t, sample(), layout, PDF)
		fonts := strings.Split(strings.TrimSpace(string(poppler(t, pdf, "pdffonts"))), "\n")[2:]
		if len(fonts) != 1 || !regexp.MustCompile(`Liberation\w+ +CID TrueType +Identity-H +yes `).MatchString(strings.ReplaceAll(fonts[0], "liberation", "Liberation")) {
			t.Errorf("%q", fonts)
		}
		if info := poppler(t, pdf, "pdfinfo"); !regexp.MustCompile(fmt.Sprintf(`Pages: +1\n(?s:.*)Page size: +%g x`, 72*layout.Width)).Match(info) {
			t.Errorf("%s", info)
		}
	}
}

// Poppler is the reference for the PNG, and so the PNG is a true preview of the PDF.
func TestPNGLooksLikeThePDF(t *testing.T) {
	for _, layout := range []chart.Layout{{DPI: 288}, {DPI: 288, Serif: true, Dark: true, Heading: true, LineWeight: 2}} {
		pdf, _ := file(t, sample(), layout, PDF)
		data, _ := file(t, sample(), layout, PNG)
		ours, theirs := decode(t, data), decode(t, poppler(t, pdf, "pdftoppm", "-png", "-r", "288"))
		if size := ours.Bounds().Size(); size.X != 1584 || math.Abs(float64(size.Y-theirs.Bounds().Dy())) > 1 {
			t.Fatalf("%v and %v", size, theirs.Bounds())
		}
		// Poppler moves thin lines and glyphs onto whole pixels, so squares of 4 points are compared.
		const side = 16
		worst := 0.0
		for y := 0; y+side <= ours.Bounds().Dy(); y += side {
			for x := 0; x+side <= ours.Bounds().Dx(); x += side {
				sum := 0.0
				for i := range side * side {
					grey := func(picture image.Image) float64 {
						return float64(color.GrayModel.Convert(picture.At(x+i%side, y+i/side)).(color.Gray).Y)
					}
					sum += grey(ours) - grey(theirs)
				}
				worst = max(worst, math.Abs(sum)/side/side/255)
			}
		}
		if t.Logf("the worst square differs by %.3f", worst); worst > 0.08 {
			t.Fail()
		}
	}
}

func TestNamesStayText(t *testing.T) {
	want := []string{hostile[0], hostile[1], hostile[2], "é \ufffd"}
	svg, _ := file(t, named(hostile...), chart.Layout{}, SVG)
	pdf, _ := file(t, named(hostile...), chart.Layout{}, PDF)
	inSVG, inPDF := svgTexts(t, svg), string(poppler(t, pdf, "pdftotext", "-"))
	for i, name := range want {
		if !slices.Contains(inSVG, name) || i < 3 && !strings.Contains(inPDF, name) {
			t.Errorf("%q is not in %q, or not in %q", name, inSVG, inPDF)
		}
	}
}

func TestGlyphsThatTheFontLacksStandAsCodePoints(t *testing.T) {
	grid := named("実験 1", "שלום", "🚀")
	pdf, warnings := file(t, grid, chart.Layout{}, PDF)
	if text := string(poppler(t, pdf, "pdftotext", "-")); !strings.Contains(text, "[5B9F][9A13] 1") || !strings.Contains(text, "[1F680]") {
		t.Error(text)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "実験") {
		t.Errorf("%q", warnings)
	}
	if svg, warnings := file(t, grid, chart.Layout{}, SVG); !slices.Contains(svgTexts(t, svg), "実験 1") || warnings != nil {
		t.Errorf("%q\n%s", warnings, svg)
	}
}

func TestTheSamePlateGivesTheSameBytes(t *testing.T) {
	grid := sample()
	grid.Figures[0].Title = "Größe éàçüñ ÅÉÎ" // glyphs that are made of others
	for _, format := range []Format{SVG, PDF, PNG} {
		sums := map[[32]byte]bool{}
		for range 5 {
			data, _ := file(t, grid, chart.Layout{DPI: 72}, format)
			sums[sha256.Sum256(data)] = true
		}
		if len(sums) > 1 {
			t.Errorf("%s came in %d forms", format, len(sums))
		}
	}
}

func TestWhatCannotBeDrawnIsNamed(t *testing.T) {
	many := chart.Grid{Columns: 1, Figures: make([]chart.Figure, 130)}
	for says, c := range map[string]struct {
		chart.Grid
		chart.Layout
	}{
		"must be from 1.5 to 20": {sample(), chart.Layout{Width: 100}},
		"past the limit of 200":  {many, chart.Layout{}},
		"lower the resolution":   {sample(), chart.Layout{Width: 20, DPI: 1200}},
		"first 120 of 130":       {many, chart.Layout{Height: 0.4, DPI: 72}},
		"39 of 50 lines":         {named(strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX", "")...), chart.Layout{DPI: 72}},
		"shortened to fit":       {named(strings.Repeat("long ", 200)), chart.Layout{DPI: 72}},
		"room for 2 of the 4":    {chart.Grid{Columns: 4, Figures: sample().Figures}, chart.Layout{Width: 1.5, DPI: 72}},
	} {
		if _, warnings, err := File(c.Grid, c.Layout, PNG); !strings.Contains(fmt.Sprint(warnings, err), says) {
			t.Errorf("%q and %v, want %q", warnings, err, says)
		}
	}
}
