package protocol

import (
	"context"
	"sync"

	"github.com/rollscope/rollscope/core/analysis"
)

// reading is the part of a request on which the logs depend.
type reading struct {
	source, decimal string
}

type analyzeProgress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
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
	if what.source == servedSource && c.host.Logs != nil {
		logs, _, err := c.host.Logs.After(ctx, 0, what.decimal, r.analysisProgress)
		return logs, err
	}
	w := &c.workspace
	w.loading.Lock()
	defer w.loading.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err // cancelled while it waited for its turn
	}
	if w.logs == nil || w.reading != what {
		files, err := c.source(what.source)
		if err != nil {
			return nil, err
		}
		w.logs = nil // a browser's memory may not hold two drops
		how := analysis.LoadOptions{MaxFileBytes: c.host.MaxFileBytes, Decimal: what.decimal, Progress: r.analysisProgress, Cache: &w.cache}
		if w.logs, err = analysis.Load(ctx, []analysis.Source{{FS: files}}, how); err != nil {
			return nil, err
		}
		w.reading = what
	}
	return w.logs, nil
}
