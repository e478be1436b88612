// squares, from powers.ks:6
//   n is in [x29, #-8]
//   sum is in [sp, #16]
//   i is in [sp, #8]
squares:                                        // @squares
// %bb.0:                                       // %entry
	// on entry
	sub	sp, sp, #48
	stp	x29, x30, [sp, #32]             // 16-byte Folded Spill
	add	x29, sp, #32
	stur	d0, [x29, #-8]                  // n
	// scope in squares: n
	//   7 | var sum = 0 in
	//     |     ^^^^^^^ stop point
	str	xzr, [sp, #16]                  // sum
	// scope in squares: n, sum
	//   8 | (for i = 1, i < n in
	//     |  ^^^^^^^^^ stop point
	adrp	x8, .L.1.0                      // double 1
	add	x8, x8, :lo12:.L.1.0            // double 1
	ldr	d0, [x8]
	str	d0, [sp, #8]                    // i
.LBB1_1:                                        // %loop
                                                // =>This Inner Loop Header: Depth=1
	// scope in squares: n, sum, i
	//   9 | sum = sum + ~i) :
	//     | ^^^^^^^^^^^^^^ stop point
	nop
	//   9 | sum = sum + ~i) :
	//     |       ^^^
	ldr	d0, [sp, #16]                   // sum
	// a value is kept on the stack while its register is needed
	str	d0, [sp]                        // 8-byte Spill
	//   9 | sum = sum + ~i) :
	//     |              ^
	ldr	d0, [sp, #8]                    // i
	//   9 | sum = sum + ~i) :
	//     |             ^^
	bl	unary_tilde
	fmov	d1, d0
	// a value is kept on the stack while its register is needed
	ldr	d0, [sp]                        // 8-byte Reload
	//   9 | sum = sum + ~i) :
	//     |       ^^^^^^^^
	fadd	d0, d0, d1
	//   9 | sum = sum + ~i) :
	//     | ^^^^^^^^^^^^^^
	str	d0, [sp, #16]                   // sum
	//   8 | (for i = 1, i < n in
	//     |             ----- stop point
	//     |             ^
	ldr	d0, [sp, #8]                    // i
	//   8 | (for i = 1, i < n in
	//     |                 ^
	ldur	d1, [x29, #-8]                  // n
	//   8 | (for i = 1, i < n in
	//     |      ^
	ldr	d2, [sp, #8]                    // i
	adrp	x8, .L.1.0                      // double 1
	add	x8, x8, :lo12:.L.1.0            // double 1
	ldr	d3, [x8]
	fadd	d2, d2, d3
	str	d2, [sp, #8]                    // i
	//   8 | (for i = 1, i < n in
	//     |             ^^^^^
	fcmp	d0, d1
	b.lt	.LBB1_1
// %bb.2:                                       // %done
	// scope in squares: n, sum
	//  10 | sum;
	//     | ^^^ stop point
	ldr	d0, [sp, #16]                   // sum
	//  10 | sum;
	//     | ~~~ is returned
	ldp	x29, x30, [sp, #32]             // 16-byte Folded Reload
	add	sp, sp, #48
	ret
.Lfunc_end1:
.L.1.0:
	.xword	0x3ff0000000000000              // double 1
