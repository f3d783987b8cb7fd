package logs

var _ = register(&format{
	name:      "rlkit",
	recognise: having("eval/Average Returns", "evaluation/Average Returns", "expl/Average Returns", "exploration/Average Returns"),
	// "eval/num steps total" counts the steps of evaluation, and is never x.
	x: []axis{{"expl/num steps total", Steps}, {"exploration/num steps total", Steps}, {"epoch", Iterations}},
	returns: []metric{
		{name: "eval/Average Returns", role: Eval, kind: Batch},
		{name: "evaluation/Average Returns", role: Eval, kind: Batch},
		{name: "expl/Average Returns", role: Train, kind: Batch},
		{name: "exploration/Average Returns", role: Train, kind: Batch},
	},
})
