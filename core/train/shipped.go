//go:build !js

package train

import "embed"

//go:embed shipped
var shipped embed.FS

func readShipped(path string) ([]byte, error) { return shipped.ReadFile(path) }
