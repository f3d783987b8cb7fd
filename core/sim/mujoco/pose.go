package mujoco

import "github.com/rollscope/rollscope/core/graph"

// Pose is xpos and then xquat, of a state's own qpos.
func (s *Simulator) Pose(state []graph.Float) []graph.Float {
	var positions, rotations []scalar
	for _, f := range s.Load(state).current().bodies {
		pos := f.tree.origin().add(f.pos)
		positions, rotations = append(positions, pos[:]...), append(rotations, f.rot.quaternion().floats()...)
	}
	return append(positions, rotations...)
}

// quaternion is Shepperd's method. Each row of the matrix 4qqᵀ is a multiple of q, and the most precise has the largest diagonal.
func (r rotation) quaternion() quaternion {
	trace := r[0][0].Add(r[1][1]).Add(r[2][2])
	var rows [4][4]scalar
	rows[0][0] = trace.Plus(1)
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		skew, even := sub(r[j][k], r[k][j]), add(r[i][j], r[j][i])
		rows[0][i+1], rows[i+1][0], rows[i+1][j+1], rows[j+1][i+1] = skew, skew, even, even
		rows[i+1][i+1] = r[i][i].Times(2).Sub(trace).Plus(1)
	}
	best, largest := rows[0][:], rows[0][0]
	for i := 1; i < len(rows); i++ {
		best, largest = chooseAll(largest.Less(rows[i][i]), rows[i][:], best), graph.Max(largest, rows[i][i])
	}
	return unitQuaternion(best)
}
