package mujoco

import "slices"

// symmetric is the lower triangle of a symmetric matrix: row i has i + 1 entries.
type symmetric [][]scalar

func newSymmetric(n int) symmetric {
	a := make(symmetric, n)
	for i := range a {
		a[i] = make([]scalar, i+1)
	}
	return a
}

func (a symmetric) clone() symmetric {
	b := make(symmetric, len(a))
	for i := range a {
		b[i] = slices.Clone(a[i])
	}
	return b
}

// solve returns A⁻¹b for a positive definite A, by the factors LᵀDL. Eliminating from the last row to the first fills in no
// zero of a tree's mass matrix (Featherstone, "Rigid Body Dynamics Algorithms", section 6.5).
func (a symmetric) solve(b []scalar) []scalar {
	a, x := a.clone(), slices.Clone(b)
	for k := len(a) - 1; k >= 0; k-- {
		inverse := one.Div(a[k][k])
		for i := k - 1; i >= 0; i-- {
			if isZero(a[k][i]) {
				continue
			}
			factor := mul(a[k][i], inverse)
			for j := range i + 1 {
				a[i][j] = sub(a[i][j], mul(factor, a[k][j]))
			}
			x[i], a[k][i] = sub(x[i], mul(factor, x[k])), factor
		}
		x[k] = mul(x[k], inverse)
	}
	for k := range a {
		x[k] = sub(x[k], dot(a[k][:k], x))
	}
	return x
}
