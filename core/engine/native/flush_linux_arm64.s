#include "textflag.h"

// func flushRange(start *byte, bytes int)
// It cleans the data cache to the point of unification, and then invalidates the instruction cache. CTR_EL0 gives the logarithm
// of the words in each one's shortest line.
TEXT ·flushRange(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD bytes+8(FP), R1
	ADD  R0, R1
	MRS  CTR_EL0, R2
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	MOVD R0, R5

clean:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO clean
	DSB $11 // ISH

	AND $15, R2, R4
	LSL R4, R3, R4

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0, which Go's assembler lacks
	ADD  R4, R0
	CMP  R1, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET
