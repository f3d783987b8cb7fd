//go:build !js

package lab

import "embed"

//go:embed shipped
var shipped embed.FS

func readShipped(path string) ([]byte, error) { return shipped.ReadFile(path) }
