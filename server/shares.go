package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/server/api"
	"github.com/rollscope/rollscope/server/jobs"
)

func (s *server) share(ctx context.Context, ask api.ShareRequest, r protocol.Request) (api.ByID, []byte, error) {
	id, err := s.Jobs.Share(ctx, ask.Title, r.Data())
	return api.ByID{ID: id}, nil, err
}

func (s *server) shares(ctx context.Context, _ api.Empty, _ protocol.Request) (api.SharesResult, []byte, error) {
	shares, err := s.Jobs.Shares(ctx)
	return api.SharesResult{Shares: shares}, nil, err
}

func (s *server) unshare(ctx context.Context, ask api.ByID, _ protocol.Request) (api.Empty, []byte, error) {
	return api.Empty{}, nil, s.Jobs.Unshare(ctx, ask.ID)
}

// openShare sends a short link to the page. The address is relative, which http.Redirect would undo, so it holds behind a proxy.
func openShare(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Location", "../#shared/"+url.PathEscape(r.PathValue("id")))
	w.WriteHeader(http.StatusFound)
}

// readShare needs no token: the id is the secret.
func (s *server) readShare(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store") // it can be revoked
	var data []byte
	err := jobs.ErrNotFound
	if s.Jobs != nil {
		data, err = s.Jobs.Shared(r.Context(), r.PathValue("id"))
	}
	switch {
	case errors.Is(err, jobs.ErrNotFound):
		http.Error(w, "This link was revoked, or never existed.", http.StatusNotFound)
	case err != nil:
		slog.Warn("cannot read a share", "error", err)
		http.Error(w, "The share cannot be read now. Try again.", http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(data) // the reader has left
	}
}
