//go:build !linux

package opencl

func keepSignals() (restore func()) { return func() {} }
