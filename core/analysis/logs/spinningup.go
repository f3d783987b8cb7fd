package logs

var _ = register(&format{
	name:      "spinningup",
	recognise: having("AverageEpRet", "AverageTestEpRet"),
	x:         []axis{{"TotalEnvInteracts", Steps}, {"Epoch", Iterations}},
	returns: []metric{
		{name: "AverageTestEpRet", role: Eval, kind: Batch},
		{name: "AverageEpRet", role: Train, kind: Batch},
	},
})
