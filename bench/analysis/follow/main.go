// Follow times what a followed log of 300 MB costs when it grows by a row.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rollscope/rollscope/core/analysis"
)

const (
	logBytes = 300e6
	columns  = 10
	repeats  = 10
)

func main() {
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

// cost is the time and the bytes that some work took.
type cost struct {
	time  time.Duration
	bytes uint64
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f ms and %.2f MB", c.time.Seconds()*1e3, float64(c.bytes)/1e6)
}

func costOf(work func() error) (cost, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	err := work()
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	return cost{took, after.TotalAlloc - before.TotalAlloc}, err
}

func measure() error {
	dir, err := os.MkdirTemp("", "follow")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file, err := os.Create(filepath.Join(dir, "progress.csv"))
	if err != nil {
		return err
	}
	defer file.Close()
	out, rows := bufio.NewWriter(file), 0
	addRow := func() int {
		rows++
		row := fmt.Append(nil, 2048*rows)
		for range columns - 1 {
			row = fmt.Append(row, ",", rand.NormFloat64())
		}
		n, _ := out.Write(append(row, '\n')) // Flush reports an error
		return n
	}
	fmt.Fprintln(out, "time/total_timesteps,rollout/ep_rew_mean,a,b,c,d,e,f,g,h")
	for size := 0; size < logBytes; {
		size += addRow()
	}

	ctx, options := context.Background(), analysis.LoadOptions{Cache: &analysis.Cache{}, Following: time.Now().Add(-time.Hour)}
	var reading, listing []cost
	for range 1 + repeats {
		addRow()
		if err := out.Flush(); err != nil {
			return err
		}
		var logs *analysis.Logs
		read, err := costOf(func() (err error) {
			logs, err = analysis.Load(ctx, []analysis.Source{{FS: os.DirFS(dir)}}, options)
			return err
		})
		if err != nil {
			return err
		}
		listed, err := costOf(func() error {
			list, err := logs.List(ctx, analysis.View{})
			if err == nil && list.Runs[0].Points != rows {
				return fmt.Errorf("%d points of %d were read", list.Runs[0].Points, rows)
			}
			return err
		})
		if err != nil {
			return err
		}
		reading, listing = append(reading, read), append(listing, listed)
	}
	fmt.Printf("A followed log of 300 MB that grows by a row\n    reading it at first: %v\n    reading a row: %v\n    listing the run again: %v\n",
		reading[0], least(reading[1:]), least(listing[1:]))
	return nil
}

func least(costs []cost) cost {
	best := costs[0]
	for _, c := range costs {
		best = cost{min(best.time, c.time), min(best.bytes, c.bytes)}
	}
	return best
}
