package train

import "github.com/rollscope/rollscope/core/asset"

// Weights do not compress, and would be a sixth of what every visitor to the page downloads.
func readShipped(path string) ([]byte, error) { return asset.Read(path) }
