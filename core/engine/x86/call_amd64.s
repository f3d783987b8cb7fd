#include "textflag.h"

// func call(code *byte, global, local, constants *uint32)
// Go's ABI wrapper restores X15 to zero afterwards.
TEXT ·call(SB), NOSPLIT, $8-32
	MOVQ code+0(FP), AX
	MOVQ global+8(FP), DI
	MOVQ local+16(FP), SI
	MOVQ constants+24(FP), R13
	CALL AX
	VZEROUPPER
	RET
