package protocol

import (
	"github.com/rollscope/rollscope/core/share"
	"github.com/rollscope/rollscope/core/share/qr"
)

func init() {
	handlers["seal"] = plain(sealLink)
	handlers["unseal"] = plain(unsealLink)
	handlers["qr"] = plain(drawQR)
}

// sealRequest is the body of "seal" and of "unseal", which takes any kind unless one is given.
type sealRequest struct {
	Kind share.Kind `json:"kind"`
	Text bool       `json:"text"` // the envelope is in base64url
}

type unsealResult struct {
	Kind    share.Kind `json:"kind"`
	Version int        `json:"version"`
	Notice  string     `json:"notice,omitempty"`
}

func sealLink(r *request) (reply, error) {
	var ask sealRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	sealed, err := share.Seal(ask.Kind, r.Data)
	if ask.Text {
		sealed = []byte(share.Text(sealed))
	}
	return reply{struct{}{}, sealed}, err
}

func unsealLink(r *request) (reply, error) {
	var ask sealRequest
	err := r.Decode(&ask)
	if err != nil {
		return reply{}, err
	}
	var opened share.Link
	switch {
	case !ask.Text:
		opened, err = share.Open(r.Data)
	case ask.Kind == "":
		opened, err = share.Decode(string(r.Data))
	default:
		opened, err = share.DecodeAs(ask.Kind, string(r.Data))
	}
	return reply{unsealResult{opened.Kind, opened.Version, opened.Notice}, opened.Payload}, err
}

func drawQR(r *request) (reply, error) {
	var ask struct {
		Text string `json:"text"`
	}
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	code, err := qr.Draw(ask.Text)
	return reply{body: code}, err
}
