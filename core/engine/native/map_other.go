//go:build !unix && !windows

package native

import "errors"

func mapZeros(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func mapCode([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) error { return nil }
