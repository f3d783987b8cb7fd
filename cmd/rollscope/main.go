// Rollscope analyses training logs, trains small agents and evaluates policies.
package main

import "github.com/rollscope/rollscope/cli"

func main() { cli.Main() }
