package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

const (
	clients  = 200
	soakTime = 2 * time.Minute
	readings = 6
)

// soak has each client submit, and then wait, stop the job or hang up. Every accepted job must end as its client meant it to.
func (b bench) soak() {
	address, stop := b.serve()
	defer stop()
	client := must(client.Dial(ctx, address, ""))
	defer client.Close()
	who := b.upload(client)
	fmt.Printf("%d clients for %v\n", clients, soakTime)
	gauge(address, "before")

	var accepted sync.Map // id to whether it was stopped
	var running sync.WaitGroup
	end := time.Now().Add(soakTime)
	for i := range clients {
		running.Go(func() {
			for luck := rand.New(rand.NewPCG(uint64(i), 0)); time.Now().Before(end); {
				time.Sleep(time.Duration(luck.Float64() * float64(6*time.Second)))
				accepted.Store(visit(address, who, luck.IntN(3)))
			}
		})
	}
	for i := range readings {
		time.Sleep(soakTime / readings)
		gauge(address, fmt.Sprint(time.Duration(i+1)*soakTime/readings))
	}
	running.Wait()

	count, lost := 0, 0
	for id, stopped := range accepted.Range {
		wait, cancel := context.WithTimeout(ctx, time.Minute)
		view, err := client.Watch(wait, id.(string), nil)
		cancel()
		if count++; err != nil || view.Job.State != map[any]jobs.State{true: jobs.Stopped, false: jobs.Done}[stopped] {
			lost++
		}
	}
	time.Sleep(15 * time.Second) // for idle consumers to expire
	gauge(address, "after")
	fmt.Printf("  %d jobs accepted, %d lost\n", count, lost)
}

func visit(address string, who race.Candidate, manner int) (id string, stopped bool) {
	const waits, stops = 0, 1
	client := must(client.Dial(ctx, address, ""))
	defer client.Close()
	episodes := int64(100)
	if manner == stops {
		episodes = 100_000_000
	}
	id = must(client.Submit(ctx, evaluation(who, episodes))).ID
	if manner == stops {
		must(0, client.Stop(ctx, id))
	}
	if manner == waits || manner == stops {
		must(client.Watch(ctx, id, nil))
	}
	return id, manner == stops
}

func gauge(address, when string) {
	page := must(url.Parse(address))
	request := must(http.NewRequest(http.MethodGet, "http://"+page.Host+"/metrics", nil))
	request.Header.Set("Authorization", "Bearer "+page.Query().Get("token"))
	response, err := http.DefaultClient.Do(request)
	must(0, err)
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	metric := func(name string) float64 {
		return must(strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindSubmatch(text)[1]), 64))
	}
	fmt.Printf("  %6s: %4.0f goroutines, %4.0f MB resident, heap goal %4.0f MB, %3.0f connections\n", when, metric("go_goroutines"),
		metric("process_resident_memory_bytes")/1e6, metric("go_memstats_next_gc_bytes")/1e6, metric("rollscope_connections"))
}
