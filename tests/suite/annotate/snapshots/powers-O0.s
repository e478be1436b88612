# squares, from powers.ks:6
#   n is in -8(%rbp)
#   sum is in -16(%rbp)
#   i is in -24(%rbp)
squares:                                        # @squares
# %bb.0:                                        # %entry
	# on entry
	pushq	%rbp
	movq	%rsp, %rbp
	subq	$32, %rsp
	movsd	%xmm0, -8(%rbp)                 # n
	# scope in squares: n
	#   7 | var sum = 0 in
	#     |     ^^^^^^^ stop point
	xorps	%xmm0, %xmm0
	movsd	%xmm0, -16(%rbp)                # sum
	# scope in squares: n, sum
	#   8 | (for i = 1, i < n in
	#     |  ^^^^^^^^^ stop point
	movsd	.L.1.0(%rip), %xmm0             # double 1
	movsd	%xmm0, -24(%rbp)                # i
.LBB1_1:                                        # %loop
                                                # =>This Inner Loop Header: Depth=1
	# scope in squares: n, sum, i
	#   9 | sum = sum + ~i) :
	#     | ^^^^^^^^^^^^^^ stop point
	nop
	#   9 | sum = sum + ~i) :
	#     |       ^^^
	movsd	-16(%rbp), %xmm0                # sum
	# a value is kept on the stack while its register is needed
	movsd	%xmm0, -32(%rbp)                # 8-byte Spill
	#   9 | sum = sum + ~i) :
	#     |              ^
	movsd	-24(%rbp), %xmm0                # i
	#   9 | sum = sum + ~i) :
	#     |             ^^
	callq	unary_tilde@PLT
	movaps	%xmm0, %xmm1
	# a value is kept on the stack while its register is needed
	movsd	-32(%rbp), %xmm0                # 8-byte Reload
	#   9 | sum = sum + ~i) :
	#     |       ^^^^^^^^
	addsd	%xmm1, %xmm0
	#   9 | sum = sum + ~i) :
	#     | ^^^^^^^^^^^^^^
	movsd	%xmm0, -16(%rbp)                # sum
	#   8 | (for i = 1, i < n in
	#     |             ----- stop point
	#     |             ^
	movsd	-24(%rbp), %xmm0                # i
	#   8 | (for i = 1, i < n in
	#     |                 ^
	movsd	-8(%rbp), %xmm1                 # n
	#   8 | (for i = 1, i < n in
	#     |      ^
	movsd	-24(%rbp), %xmm2                # i
	addsd	.L.1.0(%rip), %xmm2             # double 1
	movsd	%xmm2, -24(%rbp)                # i
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^
	ucomisd	%xmm1, %xmm0
	jb	.LBB1_1
# %bb.2:                                        # %done
	# scope in squares: n, sum
	#  10 | sum;
	#     | ^^^ stop point
	movsd	-16(%rbp), %xmm0                # sum
	#  10 | sum;
	#     | ~~~ is returned
	addq	$32, %rsp
	popq	%rbp
	retq
.Lfunc_end1:
.L.1.0:
	.quad	0x3ff0000000000000              # double 1
