package analysis

import (
	"fmt"
	"strings"
	"testing"
)

func numberedRows(header, row string, n int) string {
	var b strings.Builder
	b.WriteString(header + "\n")
	for i := range n {
		fmt.Fprintf(&b, row+"\n", i)
	}
	return b.String()
}

func TestEveryNamedRunOfALargeTableStaysApart(t *testing.T) {
	r := files{"scores.csv": numberedRows("run_name,score", "r%[1]dx,%[1]d", 50_002)}.analyze(t, quick)
	checkWarnings(t, r)
	if len(r.Runs) != 50_002 {
		t.Errorf("%d runs", len(r.Runs))
	}
}

func TestATableWithTooManyNamesIsRefused(t *testing.T) {
	for want, content := range map[string]string{
		"more runs than the limit of 100,000":   numberedRows("run_name,step,return", "r%dx,1,2", 100_001),
		"more metrics than the limit of 20,000": numberedRows("step,metric,value", "1,m%d,2", 20_001),
	} {
		checkWarnings(t, files{"seed1.csv": twoRows, "long.csv": content}.analyze(t, quick), want)
	}
}

func TestANameTooLongToKeepIsReported(t *testing.T) {
	log := func(size int) files {
		return files{"long.csv": strings.ReplaceAll("algorithm,step,return\nNa,1,2\nNa,2,3\nb,1,4\nb,2,5\n", "N", strings.Repeat("n", size-1))}
	}
	r := log(500).analyze(t, quick)
	if checkWarnings(t, r); len(r.Runs) != 2 || !strings.Contains(groups(r), strings.Repeat("n", 499)+"a") {
		t.Errorf("groups: %s", groups(r))
	}
	checkWarnings(t, log(501).analyze(t, quick), `in 2 of its rows, column "algorithm" is read as empty: a name may have at most 500 bytes`)
}
