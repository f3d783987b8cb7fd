package logs

import "github.com/rollscope/rollscope/core/analysis/table"

var _ = register(&format{
	name:      "rllab",
	recognise: func(t *table.Table) bool { return t.Has("AverageReturn") && t.Find("Iteration", "Epoch") != nil },
	// rllab itself logs no steps, but programs derived from it do.
	x:       []axis{{"TotalEnvSteps", Steps}, {"Number of env steps total", Steps}, {"Iteration", Iterations}, {"Epoch", Iterations}},
	returns: []metric{{name: "AverageReturn", role: Train, kind: Batch}},
	prepare: func(f *file, s *Sheet) ([]*Sheet, error) {
		// DDPG and its relatives take the return from evaluation paths.
		if s.Find("AverageQLoss", "AverageQ", "AverageEsReturn", "Test Returns Mean") != nil {
			s.role = Eval
		}
		return splitRuns(f, s)
	},
})
