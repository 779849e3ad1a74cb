//go:build !amd64 || purego

package dsp

func dots(dst, rows []float32, stride int, x []float32) { dotsPortable(dst, rows, stride, x) }
