//go:build page

package rollscope

import (
	"embed"
	"io/fs"
)

//go:embed site
var site embed.FS

func init() { page, _ = fs.Sub(site, "site") } // Sub fails only on a malformed name
