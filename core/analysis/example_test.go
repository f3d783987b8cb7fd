package analysis_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/analysis"
)

func Example() {
	folder := fstest.MapFS{
		"ppo_seed1.csv": {Data: []byte("step,return\n1000,20\n2000,180\n")},
		"ppo_seed2.csv": {Data: []byte("step,return\n1000,30\n2000,200\n")},
	}
	logs, err := analysis.Load(context.Background(), []analysis.Source{{FS: folder}}, analysis.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := logs.Analyze(context.Background(), analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mean := report.Aggregates["ppo"].Mean
	fmt.Println(report.Import.Summary)
	fmt.Println(mean.Point, *mean.Low, *mean.High)
	// Output:
	// 2 runs read from 2 files
	// 190 180 200
}
