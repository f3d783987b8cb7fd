package server

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rollscope/rollscope/server/jobs"
)

type metrics struct {
	handler  http.Handler
	refusals prometheus.Counter
}

func newMetrics(s *server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	gauge := func(name, help string, labels prometheus.Labels, value func() float64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "rollscope", Name: name, Help: help, ConstLabels: labels}, value)
	}
	m := &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		refusals: add.NewCounter(prometheus.CounterOpts{Name: "rollscope_refusals_total", Help: "Requests without the right token."}),
	}
	gauge("connections", "Open websockets.", nil, func() float64 { return float64(s.sockets.Load()) })
	if s.Jobs == nil {
		return m
	}
	add.NewCounterFunc(prometheus.CounterOpts{Name: "rollscope_steps_total", Help: "Steps and frames that this process's worker played."},
		func() float64 { return float64(jobs.Steps.Load()) })
	gauge("workers", "Workers that are alive.", nil, func() float64 { return float64(len(s.Jobs.Workers())) })
	for state := range s.Jobs.States() {
		gauge("jobs", "Jobs in each state.", prometheus.Labels{"state": string(state)}, func() float64 { return float64(s.Jobs.States()[state]) })
	}
	gauge("stored_bytes", "What counts towards --max-data.", nil, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		used, _, err := s.Jobs.Space(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(used)
	})
	return m
}
