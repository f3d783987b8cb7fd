package mjcf

import (
	"embed"
	"io/fs"
)

//go:embed builtin
var embedded embed.FS

// Builtin holds the models of Gymnasium's MuJoCo tasks, under the names of Gymnasium's files, such as "half_cheetah.xml".
// Their bodies, joints and sites have Gymnasium's names.
var Builtin, _ = fs.Sub(embedded, "builtin") // which fails only on a malformed path
