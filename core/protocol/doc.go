// Package protocol is the one set of messages that the page's workers and the server's websocket both speak,
// with the Conn that answers them and the Client that asks.
// docs/reference/protocol.md describes it for clients in other languages.
package protocol
