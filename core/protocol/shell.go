package protocol

import "context"

// A Handler answers a type of request that a shell adds to the protocol. It returns the result's body and data.
type Handler func(context.Context, Request) (body any, data []byte, err error)

// A Request is what a [Handler] answers.
type Request struct{ r *request }

// Decode reads the request's body into v, and refuses a field that v lacks.
func (r Request) Decode(v any) error { return r.r.Decode(v) }

// Data returns the request's data.
func (r Request) Data() []byte { return r.r.Data }

// Report sends progress. It waits for a slow peer.
func (r Request) Report(body any) { r.r.report(reply{body: body}) }
