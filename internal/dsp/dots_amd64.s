//go:build !purego

#include "textflag.h"

// func dotsAVX2(dst, rows *float32, stride int, x *float32, n, groups int)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), R8
	MOVQ stride+16(FP), BX
	MOVQ x+24(FP), SI
	MOVQ n+32(FP), CX
	MOVQ groups+40(FP), DX
	SHLQ $2, BX // samples to bytes
	SHLQ $2, CX

group:
	// R8 to R11 point at four rows, and Y0 to Y3 hold their sums.
	LEAQ   (R8)(BX*1), R9
	LEAQ   (R9)(BX*1), R10
	LEAQ   (R10)(BX*1), R11
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORQ   AX, AX

lanes:
	VMOVUPS     (SI)(AX*1), Y4
	VFMADD231PS (R8)(AX*1), Y4, Y0
	VFMADD231PS (R9)(AX*1), Y4, Y1
	VFMADD231PS (R10)(AX*1), Y4, Y2
	VFMADD231PS (R11)(AX*1), Y4, Y3
	ADDQ        $32, AX
	CMPQ        AX, CX
	JLT         lanes

	// Fold each row's eight lanes into one lane of X0.
	VHADDPS      Y1, Y0, Y0
	VHADDPS      Y3, Y2, Y2
	VHADDPS      Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVUPS      X0, (DI)

	ADDQ $16, DI
	LEAQ (R11)(BX*1), R8
	DECQ DX
	JNZ  group

	VZEROUPPER
	RET
