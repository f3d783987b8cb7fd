//go:build js

package main

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/rollscope/rollscope/wasm/internal/worker"
)

// A peer speaks as much of the protocol's framing as the page's own worker needs. Package protocol would bring the whole
// core with it. It answers one request at a time, and the page cancels by ending the worker.
type peer struct {
	open header
	data []byte
}

type header struct {
	Version int     `json:"v"`
	ID      uint32  `json:"id"`
	Type    string  `json:"type"`
	Size    int     `json:"size"`
	Body    request `json:"body"`
}

func (p *peer) receive(frame []byte) {
	end := 4 + binary.LittleEndian.Uint32(frame)
	var head header
	err := json.Unmarshal(frame[4:end], &head)
	if head.Type == "ping" {
		p.open = head
		p.send("result", struct{}{}, nil)
		return
	}
	if head.Type != "chunk" {
		p.open, p.data = head, nil
	}
	if p.data = append(p.data, frame[end:]...); len(p.data) < p.open.Size {
		return
	}
	var body any
	if err == nil {
		body, p.data, err = answer(p.open.Type, p.open.Body, p.data, func(done, total int) {
			p.send("progress", map[string]int{"done": done, "total": total}, nil)
		})
	}
	if err != nil {
		p.send("error", map[string]string{"message": err.Error()}, nil)
	} else {
		p.send("result", body, p.data)
	}
	p.data = nil
}

func (p *peer) send(kind string, body any, data []byte) {
	text, _ := json.Marshal(map[string]any{"v": p.open.Version, "id": p.open.ID, "type": kind, "size": len(data), "body": body}) // texts and integers
	_ = worker.Send(slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text, data))
}
