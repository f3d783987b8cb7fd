package mjcf

import "math"

// square is the lower triangle of a mass matrix M, and after factor that of L, where M = LLᵀ.
type square [][]float64

// addBody adds JᵀIJ.
func (m square) addBody(in inertia, j jacobian) {
	tensor := in.tensor()
	for a, row := range j.dofs {
		momentum, spin := j.linear[a].scale(in.mass), tensor.apply(j.angular[a])
		for b := a; b < len(j.dofs); b++ {
			m[row][j.dofs[b]] += momentum.dot(j.linear[b]) + spin.dot(j.angular[b])
		}
	}
}

// factor is Cholesky's method. It returns the first row that depends on those before it, or −1.
func (m square) factor() int {
	for i, row := range m {
		pivot := row[i] - m[:i].weight(row)
		if pivot <= mul(row[i], 1e-12) || pivot < mul(tiny, tiny) {
			return i
		}
		row[i] = math.Sqrt(pivot)
	}
	return -1
}

// weight returns xᵀM⁻¹x, and overwrites x with L⁻¹x.
func (m square) weight(x []float64) float64 {
	var sum float64
	for i, row := range m {
		for k := range i {
			x[i] -= mul(row[k], x[k])
		}
		x[i] /= row[i]
		sum += mul(x[i], x[i])
	}
	return sum
}

// meanWeight returns the mean weight of the three rows of a Jacobian, which is given by its columns that are not zero.
func (m square) meanWeight(dofs []int, columns []vec) float64 {
	var sum float64
	for axis := range axes {
		row := make([]float64, len(m))
		for i, dof := range dofs {
			row[dof] = columns[i][axis]
		}
		sum += m.weight(row)
	}
	return sum / 3
}
