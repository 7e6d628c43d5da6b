#include "textflag.h"

// The bytes to look for: a quote, a backslash, the last control character, and
// the letters of \n, \r and \t.
DATA sought<>+0(SB)/6, $"\"\\\x1fnrt"
GLOBL sought<>(SB), RODATA|NOPTR, $6

// The masks below have one bit for each byte of a block.
//
// func skipBlocks(text []byte) int
TEXT ·skipBlocks(SB), NOSPLIT, $0-32
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), DI
	ANDQ $-32, DI                  // the end of the last whole block
	XORL AX, AX                    // the offset of the block at hand
	XORL R8, R8                    // 1 if its first byte is escaped
	MOVQ $0xaaaaaaaaaaaaaaaa, R9   // the odd bits
	VPBROADCASTB sought<>+0(SB), Y1
	VPBROADCASTB sought<>+1(SB), Y2
	VPBROADCASTB sought<>+2(SB), Y3
	VPBROADCASTB sought<>+3(SB), Y4
	VPBROADCASTB sought<>+4(SB), Y5
	VPBROADCASTB sought<>+5(SB), Y6
	JMP  more

block:
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  Y0, Y1, Y7           // quotes
	VPCMPEQB  Y0, Y2, Y8
	VPMOVMSKB Y8, BX               // backslashes
	VPMINUB   Y0, Y3, Y9
	VPCMPEQB  Y0, Y9, Y9
	VPOR      Y7, Y9, Y9
	VPMOVMSKB Y9, CX               // quotes and control characters
	VPOR      Y7, Y8, Y8
	VPCMPEQB  Y0, Y4, Y7
	VPOR      Y7, Y8, Y8
	VPCMPEQB  Y0, Y5, Y7
	VPOR      Y7, Y8, Y8
	VPCMPEQB  Y0, Y6, Y7
	VPOR      Y7, Y8, Y8
	VPMOVMSKB Y8, DX               // bytes that make a common escape

	// In a run of backslashes every second one is escaped, and so is the byte after
	// a run of odd length. A subtraction's borrow works that out for all runs at once.
	ORQ  R8, BX
	XORQ R8, BX                    // an escaped backslash starts no run
	LEAQ (BX)(BX*1), R10
	ORQ  R9, R10
	SUBQ BX, R10
	XORQ R9, R10
	XORQ BX, R10
	ORQ  R10, R8                   // escaped bytes; bit 32 is the next block's first

	// Stop at a byte that is escaped and not in DX, or in CX and not escaped.
	NOTL DX
	XORL CX, DX
	ANDL R8, DX
	XORL CX, DX
	JNZ  stop
	SHRQ $32, R8
	ADDQ $32, AX

more:
	CMPQ AX, DI
	JB   block
	JMP  done

stop:
	BSFL DX, CX
	ADDQ CX, AX
	SHRQ CX, R8

done:
	ANDL $1, R8
	SUBQ R8, AX                    // go back to the backslash of an escaped byte
	VZEROUPPER
	MOVQ AX, ret+24(FP)
	RET
