package protocol

import (
	"context"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

func init() {
	handlers["view"] = plain(readView)
	handlers["runs"] = onLogs(func(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
		list, err := logs.List(ctx, ask.View)
		return reply{body: list}, err
	})
	handlers["select"] = onLogs(func(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
		selection, err := logs.Select(ctx, ask.View)
		return reply{body: selection}, err
	})
	handlers["report"] = onLogs(func(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
		report, err := logs.Report(ctx, ask.View)
		return reply{body: report}, err
	})
	handlers["draw"] = onLogs(draw)
	handlers["document"] = onLogs(func(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
		document, err := logs.Draw(ctx, ask.View, ask.DrawOptions)
		if err != nil {
			return reply{}, err
		}
		data, err := document.MarshalBinary()
		return reply{struct{}{}, data}, err
	})
	handlers["pack"] = onLogs(func(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
		pack, err := logs.Pack(ctx, ask.View, ask.Options)
		if err != nil {
			return reply{}, err
		}
		return reply{pack, pack.Data}, nil
	})
}

// A viewRequest asks about a source as a view shows it.
type viewRequest struct {
	Source string        `json:"source"`
	View   analysis.View `json:"view"`
	analysis.DrawOptions
	packing.Options
}

// readView answers with the saved view that is the request's data, once it is checked.
func readView(r *request) (reply, error) {
	v, err := view.Parse(r.Data)
	return reply{body: v}, err
}

// onLogs is the handler of a viewRequest. It reads the source first, unless that is done.
func onLogs(answer func(context.Context, *analysis.Logs, viewRequest) (reply, error)) handler {
	return func(c *Conn, ctx context.Context, r *request) (reply, error) {
		var ask viewRequest
		if err := r.Decode(&ask); err != nil {
			return reply{}, err
		}
		ask.View.Progress = r.analysisProgress
		logs, err := c.logs(ctx, r, reading{ask.Source, ask.View.Decimal})
		if err != nil {
			return reply{}, err
		}
		return answer(ctx, logs, ask)
	}
}

// A drawing is a chart.Document as it travels.
type drawing struct {
	*chart.Document
	Grids []grid `json:"plates"`
}

type grid struct {
	chart.Grid
	Figures []*figure `json:"figures"`
}

func draw(ctx context.Context, logs *analysis.Logs, ask viewRequest) (reply, error) {
	document, err := logs.Draw(ctx, ask.View, ask.DrawOptions)
	if err != nil {
		return reply{}, err
	}
	document.SpellMath()
	var data attachments
	result := drawing{document, make([]grid, len(document.Grids))}
	for i, p := range document.Grids {
		result.Grids[i].Grid = p
		if result.Grids[i].Figures, err = attachFigures(&data, p.Figures); err != nil {
			return reply{}, err
		}
	}
	return reply{result, data}, nil
}
