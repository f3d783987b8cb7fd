package logs

var _ = register(&format{
	name:      "garage",
	recognise: having("Evaluation/AverageReturn"),
	x:         []axis{{"TotalEnvSteps", Steps}, {"Evaluation/Iteration", Iterations}},
	returns:   []metric{{name: "Evaluation/AverageReturn", role: Eval, kind: Batch}},
})
