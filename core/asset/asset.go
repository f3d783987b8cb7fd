// Package asset lets the core in a browser read files that lie beside the page. What few visitors need stays out of its download.
package asset

import "errors"

// Read returns a file by its path in site/. The browser's shell sets it before any request is answered.
var Read = func(string) ([]byte, error) { return nil, errors.ErrUnsupported }
