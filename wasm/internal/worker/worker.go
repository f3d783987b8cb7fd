//go:build js

// Package worker is the Go side of web/worker/main.ts, the script that runs each of the page's modules.
package worker

import (
	"errors"
	"syscall/js"

	"github.com/rollscope/rollscope/core/protocol/frame"
)

var shell = js.Global().Get("rollscope")

// Listen passes each of the page's frames to receive, and never returns.
func Listen(receive func(frame []byte)) {
	shell.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		receive(bytesOf(args[0]))
		return nil
	}))
	select {}
}

// Serve answers the page's requests one at a time, and never returns. It is for the small modules, which do without
// package protocol since its handlers would bring the whole core with them.
func Serve(answer frame.Answer) { Listen(frame.Serve(answer, Send)) }

// Send passes a frame to the page. It cannot fail.
func Send(sent []byte) error {
	array := js.Global().Get("Uint8Array").New(len(sent))
	js.CopyBytesToJS(array, sent)
	shell.Call("send", array)
	return nil
}

// Asset has the page fetch one of its files. It waits, so it must not be called by Listen's own goroutine.
func Asset(name string) ([]byte, error) { return await("asset", name) }

// Describe has the page ask its server about an environment, and waits likewise. Both the query and the answer are JSON.
func Describe(query []byte) ([]byte, error) { return await("describe", string(query)) }

func await(method, question string) ([]byte, error) {
	answer := make(chan js.Value, 1)
	take := js.FuncOf(func(_ js.Value, args []js.Value) any {
		answer <- args[0]
		return nil
	})
	defer take.Release()
	shell.Call(method, question, take)
	content := <-answer
	if content.Type() == js.TypeString {
		return nil, errors.New(content.String())
	}
	return bytesOf(content), nil
}

func bytesOf(array js.Value) []byte {
	content := make([]byte, array.Length())
	js.CopyBytesToGo(content, array)
	return content
}
