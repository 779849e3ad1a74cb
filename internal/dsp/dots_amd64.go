//go:build !purego

package dsp

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// dotsAVX2 computes groups of four rows. n is a positive multiple of Lanes.
//
//go:noescape
func dotsAVX2(dst, rows *float32, stride int, x *float32, n, groups int)

func dots(dst, rows []float32, stride int, x []float32) {
	if !hasAVX2 {
		dotsPortable(dst, rows, stride, x)
		return
	}
	groups := len(dst) / 4
	if groups > 0 {
		dotsAVX2(&dst[0], &rows[0], stride, &x[0], len(x), groups)
	}
	// Rows left over go through the same kernel, so that a row's rounding does
	// not depend on its position.
	for i := groups * 4; i < len(dst); i++ {
		var same [4]float32
		dotsAVX2(&same[0], &rows[i*stride], 0, &x[0], len(x), 1)
		dst[i] = same[0]
	}
}
