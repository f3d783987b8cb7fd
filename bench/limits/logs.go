//go:build linux

package main

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const smallLog = "step,return\n1,2\n2,3\n"

func (t *trial) analyze(args ...string) {
	t.finish(append([]string{"analyze", "--reps=100"}, args...)...)
}

// longLog writes a log of exactly size bytes, whose rows have ten numbers of full precision.
func longLog(w io.Writer, size int) {
	buffered, rest := bufio.NewWriter(w), ","+series(9, "0.#123456789012345", ",")+"\n"
	size -= must(buffered.WriteString("step,return," + series(8, "loss#", ",") + "\n"))
	for step := 1; size > 2*len(rest); step++ {
		size -= must(fmt.Fprint(buffered, step, rest))
	}
	must(buffered.WriteString(strings.Repeat("\n", size)))
	must(0, buffered.Flush())
}

func (t *trial) create(name string, fill func(io.Writer)) string {
	file := must(os.Create(filepath.Join(t.dir, name)))
	fill(file)
	must(0, file.Close())
	return name
}

func zipped(w io.Writer, name string, fill func(io.Writer)) {
	archive := zip.NewWriter(w)
	fill(must(archive.Create(name)))
	must(0, archive.Close())
}

func nestedZips(w io.Writer, depth int) {
	if depth == 0 {
		zipped(w, "log.csv", func(w io.Writer) { must(io.WriteString(w, smallLog)) })
	} else {
		zipped(w, "inner.zip", func(w io.Writer) { nestedZips(w, depth-1) })
	}
}

var logLimits = []limit{
	{"log file, bytes", 8 << 30, "limit of 8 GB", func(t *trial, n int) {
		t.analyze(t.create("log.csv", func(w io.Writer) { longLog(w, n) }))
	}},
	{"log files", 50_000, "limit of 50", func(t *trial, n int) {
		for i := range n {
			t.write(fmt.Sprintf("logs/ppo_seed%d.csv", i), smallLog)
		}
		t.analyze("logs")
	}},
	{"log archive, expanded bytes", 4 << 30, "limit of 4 GB", func(t *trial, n int) {
		t.analyze(t.create("logs.zip", func(w io.Writer) { zipped(w, "log.csv", func(w io.Writer) { longLog(w, n) }) }))
	}},
	{"log archives, depth", 1, "only one deep", func(t *trial, n int) {
		t.analyze(t.create("logs.zip", func(w io.Writer) { nestedZips(w, n) }))
	}},
	{"log in JSON, depth", 100, "limit of 100", func(t *trial, n int) {
		t.analyze(t.write("log.json", `{"step":[1,2],"return":[2,3],"x":`+strings.Repeat("[", n-1)+strings.Repeat("]", n-1)+"}"))
	}},
	{"log in JSON, bytes", 256 << 20, "limit of 256 MB", func(t *trial, n int) {
		t.analyze(t.write("log.json", padded("[\n"+series(n/40, `{"step":#,"return":2}`, ",\n")+"]\n", n)))
	}},
	{"log settings in YAML, bytes", 4 << 20, "limit of 4 MB", func(t *trial, n int) {
		t.write("run/config.yml", padded(series(1000, "key#: 1\n", ""), n))
		t.analyze(filepath.Dir(t.write("run/progress.csv", smallLog)))
	}},
	{"log columns", 20_000, "limit of 20000", func(t *trial, n int) {
		rest := series(n-2, "#.5", ",") + "\n"
		t.analyze(t.write("log.csv", "step,return,"+series(n-2, "loss_#x", ",")+"\n1,2,"+rest+"2,3,"+rest))
	}},
	{"log runs in a table", 100_000, "limit of 100,000", func(t *trial, n int) {
		t.analyze(t.write("log.csv", "algorithm,seed,step,return\n"+series(n, "ppo,#,1,2\nppo,#,2,3\n", "")))
	}},
	{"log runs times columns, in 1,000s", 5000, "limit of 5,000,000", func(t *trial, n int) {
		rest := strings.Repeat(",1", 996) + "\n"
		t.analyze(t.write("log.csv", "algorithm,seed,step,return,"+series(996, "loss_#x", ",")+"\n"+series(n, "ppo,#,1,2"+rest+"ppo,#,2,3"+rest, "")))
	}},
	{"log line, bytes", 64 << 20, "limit of 64 MB", func(t *trial, n int) {
		t.analyze(t.write("log.csv", "step,return,note\n"+series(1000, "#,2,a\n", "")+"1000,3,"+strings.Repeat("a", n-8)+"\n"))
	}},
	{"bootstrap repetitions", 1e6, "1000000", func(t *trial, n int) {
		t.finish("analyze", t.write("log.csv", "algorithm,seed,score\n"+series(10, "ppo,#,#\n", "")), fmt.Sprint("--reps=", n))
	}},
}

func (t *trial) view(text string) {
	t.analyze(t.write("log.csv", smallLog), "--view", t.write("view.json", text), "--out", "out")
}

var viewLimits = []limit{
	{"view, bytes", 4 << 20, "limit of 4 MB", func(t *trial, n int) { t.view("{" + padded("", n-2) + "}") }},
	{"view metrics", 100, "limit of 100", func(t *trial, n int) { t.view(`{"metrics":["(return)",` + series(n-1, `"m#"`, ",") + "]}") }},
	{"view reference lines", 100, "limit of 100", func(t *trial, n int) { t.view(`{"references":[` + series(n, `{"at":#}`, ",") + "]}") }},
	{"view keys", 20, "limit of 20", func(t *trial, n int) { t.view(`{"group_by":[` + series(n, `"regex:(#|l)"`, ",") + "]}") }},
	{"view filter, characters", 1000, "limit of 1000", func(t *trial, n int) { t.view(`{"filter":"|` + strings.Repeat("a", n-1) + `"}`) }},
	{"view grid, columns", 12, "to 12", func(t *trial, n int) { t.view(fmt.Sprintf(`{"grids":{"curves:(return)":{"columns":%d}}}`, n)) }},
	{"view panels", 5000, "limit of 5000", func(t *trial, n int) {
		t.analyze(t.write("log.csv", "task,step,return\n"+series(n, "t#,1,2\nt#,2,3\n", "")), "--out", "out")
	}},
}
