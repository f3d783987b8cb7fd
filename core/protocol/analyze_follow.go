package protocol

import (
	"context"

	"github.com/rollscope/rollscope/core/analysis"
)

func init() { handlers["follow"] = (*Conn).follow }

// servedSource is the id of the logs that a host lends.
const servedSource = "served"

// ServedLogs is logs that a host reads for all of its connections, and reads again as they grow.
type ServedLogs interface {
	// Names lists what the folders are called. It holds no path.
	Names() []string
	// After waits until the latest edition is not the given one, and returns it. Editions count from 1.
	// decimal is that of [analysis.LoadOptions].
	After(ctx context.Context, edition int, decimal string, progress analysis.Progress) (*analysis.Logs, int, error)
}

type followRequest struct {
	Edition int    `json:"edition"`
	Decimal string `json:"decimal"`
}

type followResult struct {
	Source  string   `json:"source,omitempty"`
	Names   []string `json:"names"`
	Edition int      `json:"edition"`
}

// follow answers when the served logs are newer than the edition that the peer has. It answers at once if none are served.
func (c *Conn) follow(ctx context.Context, r *request) (reply, error) {
	var ask followRequest
	if err := r.Decode(&ask); err != nil || c.host.Logs == nil {
		return reply{body: followResult{Names: []string{}}}, err
	}
	_, edition, err := c.host.Logs.After(ctx, ask.Edition, ask.Decimal, r.analysisProgress)
	return reply{body: followResult{servedSource, c.host.Logs.Names(), edition}}, err
}
