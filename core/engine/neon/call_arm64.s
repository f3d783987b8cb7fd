#include "textflag.h"

// func call(code *byte, global, local, constants *uint32)
// The barrier drops whatever this core fetched before another one wrote the code.
TEXT ·call(SB), NOSPLIT, $8-32
	MOVD code+0(FP), R3
	MOVD global+8(FP), R0
	MOVD local+16(FP), R1
	MOVD constants+24(FP), R2
	ISB  $15
	CALL (R3)
	RET
