//go:build !js

package wasm

var underTest = Native{Threads: 3}
