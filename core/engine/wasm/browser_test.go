//go:build js

package wasm

var underTest = Browser()
