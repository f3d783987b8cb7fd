//go:build js

// Lessons is the module of the teaching page.
package main

import "github.com/rollscope/rollscope/wasm/internal/classroom"

func main() { classroom.Serve() }
