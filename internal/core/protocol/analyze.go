package protocol

import (
	"context"
	"sync"

	"github.com/rollscope/rollscope/internal/core/analysis"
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

// A workspace keeps a connection's last logs, which in turn keep their last statistics.
type workspace struct {
	loading sync.Mutex
	reading reading
	logs    *analysis.Logs
	cache   analysis.Cache
}

func (r *request) analysisProgress(stage string, done, total int64) {
	if r.due() {
		r.report(reply{body: analyzeProgress{stage, done, total}})
	}
}

// logs reads a source, unless it was the last to be read. Files that the last one had too are not read again.
func (c *Conn) logs(ctx context.Context, r *request, what reading) (*analysis.Logs, error) {
	if what.Source == servedSource && c.host.Logs != nil {
		logs, _, err := c.host.Logs.After(ctx, 0, what.Decimal, r.analysisProgress)
		return logs, err
	}
	w := &c.workspace
	w.loading.Lock()
	defer w.loading.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err // cancelled while it waited for its turn
	}
	if w.logs == nil || w.reading != what {
		files, err := c.source(what.Source)
		if err != nil {
			return nil, err
		}
		w.logs = nil // a browser's memory may not hold two drops
		how := analysis.LoadOptions{MaxFileBytes: c.host.MaxFileBytes, Decimal: what.Decimal, Progress: r.analysisProgress, Cache: &w.cache}
		if w.logs, err = analysis.Load(ctx, []analysis.Source{{FS: files}}, how); err != nil {
			return nil, err
		}
		w.reading = what
	}
	return w.logs, nil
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
	logs, err := c.logs(ctx, r, ask.reading)
	if err != nil {
		return reply{}, err
	}
	ask.Options.Progress = r.analysisProgress
	report, err := logs.Analyze(ctx, ask.Options)
	if err != nil {
		return reply{}, err
	}
	curves, err := report.Curves(ask.Curves)
	if err != nil {
		return reply{}, err
	}
	var result analyzeResult
	if r.Type == "analyze" {
		result.Report = report
	}
	var data attachments
	result.Figures, err = attachFigures(&data, curves)
	return reply{result, data}, err
}
