//go:build !noasm

package simd

// supported lists the kernels that this processor runs: Go requires NEON.
func supported() []*kernelSet { return []*kernelSet{&neon} }
