//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor runs, fastest first.
func supported() (sets []*kernelSet) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F {
		sets = append(sets, &avx512)
	}
	return append(sets, &avx2)
}
