package protocol

import (
	"context"
	"reflect"
	"sync"

	"github.com/rollscope/rollscope/core/analysis"
)

func init() {
	handlers["analyze"] = (*Conn).analyze
	handlers["curves"] = (*Conn).analyze
}

type analyzeRequest struct {
	reading
	Options analysis.Options      `json:"options"`
	Curves  analysis.CurveOptions `json:"curves"`
}

// reading is the part of a request on which the logs depend.
type reading struct {
	Source  string `json:"source"`
	Decimal string `json:"decimal"`
}

type analyzeProgress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

type analyzeResult struct {
	Report  *analysis.Report `json:"report,omitempty"`
	Figures []*figure        `json:"figures"`
}

// A workspace keeps a connection's last logs and report, so that other options need no new reading,
// and other curves no new statistics.
type workspace struct {
	mu      sync.Mutex
	reading reading
	logs    *analysis.Logs
	options analysis.Options
	report  *analysis.Report
}

// analyze answers "analyze", and "curves", which leaves out the report.
func (c *Conn) analyze(ctx context.Context, r *request) (reply, error) {
	var ask analyzeRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	if len(r.Data) > 0 {
		ask.Options.Baselines = string(r.Data) // as data, the file keeps its own encoding
	}
	if err := ask.Options.Validate(); err != nil {
		return reply{}, err
	}
	w := &c.workspace
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.update(ctx, c, ask, func(stage string, done, total int64) {
		if r.due() {
			r.report(reply{body: analyzeProgress{stage, done, total}})
		}
	})
	if err != nil {
		return reply{}, err
	}
	curves, err := w.report.Curves(ask.Curves)
	if err != nil {
		return reply{}, err
	}
	result := analyzeResult{Figures: make([]*figure, len(curves))}
	if r.Type == "analyze" {
		result.Report = w.report
	}
	var data attachments
	for i, curve := range curves {
		if result.Figures[i], err = attachFigure(&data, curve); err != nil {
			return reply{}, err
		}
	}
	return reply{result, data}, nil
}

func (w *workspace) update(ctx context.Context, c *Conn, ask analyzeRequest, progress analysis.Progress) error {
	if err := ctx.Err(); err != nil {
		return err // cancelled while it waited for its turn
	}
	if w.logs == nil || w.reading != ask.reading {
		w.logs, w.report = nil, nil // a browser's memory may not hold two drops
		files, err := c.source(ask.Source)
		if err != nil {
			return err
		}
		how := analysis.LoadOptions{MaxFileBytes: c.host.MaxFileBytes, Decimal: ask.Decimal, Progress: progress}
		logs, err := analysis.Load(ctx, []analysis.Source{{FS: files}}, how)
		if err != nil {
			return err
		}
		w.reading, w.logs = ask.reading, logs
	}
	if w.report == nil || !reflect.DeepEqual(w.options, ask.Options) {
		options := ask.Options
		options.Progress = progress
		report, err := w.logs.Analyze(ctx, options)
		if err != nil {
			return err
		}
		w.options, w.report = ask.Options, report
	}
	return nil
}
