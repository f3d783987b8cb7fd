package mathtext

import (
	"slices"
	"strings"
	"testing"
)

func TestLabelsAreReadAsTeXSetsThem(t *testing.T) {
	want := []Span{{Text: "PPO, "}, {"λ", true, Base}, {"GAE", false, Sub}, {" = 10", false, Base}, {"−3", false, Super}}
	if got := Parse(`PPO, $\lambda_\mathrm{GAE}=10^{-3}$`); !slices.Equal(got, want) {
		t.Errorf("spans = %+v", got)
	}
	for label, want := range map[string]string{
		`TD($\lambda$)`: "TD(λ)", `$\beta_1$ and $Q^\pi$`: "β₁ and Q^π", `$\log \pi_{t+1}$`: "log πₜ₊₁", `$\times 10^6$`: "×10⁶", `$r_{max}\le 5\%$`: "rₘₐₓ ≤ 5%",
	} {
		if got := Unicode(label); got != want {
			t.Errorf("%s is %q, want %q", label, got, want)
		}
	}
}

func TestWhatIsNotKnownStaysText(t *testing.T) {
	for _, label := range []string{
		"learning_rate^2", "$5 or $6", "$5-$6", "$ x $", "$$", `$\input{secret}$`, `$x^^5c$`, `$x_{y_z}$`, `${x$`, `$x}$`, `$x_$`, `$x\$`, `$a%b$`,
		"$" + strings.Repeat("{", 100) + strings.Repeat("}", 100) + "$",
	} {
		if got := Parse(label); !slices.Equal(got, []Span{{Text: label}}) {
			t.Errorf("%s is %+v", label, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`a $\lambda_{\text{x y}}^2 = \max_a 1$ $b`)
	f.Fuzz(func(t *testing.T, label string) {
		for _, span := range Parse(label) {
			if span.Text == "" || span.Script != Base && strings.ContainsAny(span.Text, `\$`) {
				t.Errorf("%q has the span %+v", label, span)
			}
		}
		Unicode(label)
	})
}
