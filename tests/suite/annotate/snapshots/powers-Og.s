# squares, from powers.ks:6
#   n is copied to -24(%rbp)
#   sum is copied to -16(%rbp)
#   i is copied to -8(%rbp)
squares:                                        # @squares
.Lfunc_begin1:
	.loc	0 6 0                           # powers.ks:6:0
	.cfi_startproc
# %bb.0:                                        # %entry
	# on entry
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	movsd	%xmm0, -24(%rbp)                # n
.Ltmp2:
	.loc	0 7 7 prologue_end              # powers.ks:7:7
	# scope in squares: n
	#   7 | var sum = 0 in
	#     |     ^^^^^^^ stop point
	movq	$0, -16(%rbp)                   # sum
.Ltmp3:
	.loc	0 8 4                           # powers.ks:8:4
	# scope in squares: n, sum
	#   8 | (for i = 1, i < n in
	#     |  ^^^^^^^^^ stop point
	movabsq	$4607182418800017408, %rax      # imm = 0x3FF0000000000000
	movq	%rax, -8(%rbp)                  # i
	# made, moved or merged while compiling, so no one piece of source
	movsd	.LCPI1_0(%rip), %xmm2           # xmm2 = [1.0E+0,0.0E+0]
	xorpd	%xmm1, %xmm1
	movapd	%xmm2, %xmm3
.LBB1_1:                                        # %loop
                                                # =>This Inner Loop Header: Depth=1
	.loc	0 0 4 is_stmt 0                 # powers.ks:0:4
	#APP
	#NO_APP
.Ltmp4:
	.loc	0 9 5 is_stmt 1                 # powers.ks:9:5
	# scope in squares: n, sum, i
	#   9 | sum = sum + ~i) :
	#     | ^^^^^^^^^^^^^^ stop point
	movsd	%xmm3, -32(%rbp)
.Ltmp5:
	.loc	0 4 3                           # powers.ks:4:3 @[ powers.ks:9:17 ]
	# unary~ is inlined into squares for `~i`, line 9
	# scope in unary~: x
	#   4 | x * x;
	#     | ^^^^^ inlined, stop point
	# x of unary~ is copied to -32(%rbp)
	movapd	%xmm3, %xmm4
	mulsd	%xmm3, %xmm4
	# scope in squares: n, sum, i
	#   9 | sum = sum + ~i) :
	#     |       ^^^^^^^^
	addsd	%xmm4, %xmm1
.Ltmp6:
	.loc	0 9 17                          # powers.ks:9:17
	#APP
	#NO_APP
	#   9 | sum = sum + ~i) :
	#     | ^^^^^^^^^^^^^^
	movsd	%xmm1, -16(%rbp)                # sum
	.loc	0 8 15                          # powers.ks:8:15
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^ stop point
	ucomisd	%xmm0, %xmm3
	#   8 | (for i = 1, i < n in
	#     |      ^
	addsd	%xmm2, %xmm3
	movsd	%xmm3, -8(%rbp)                 # i
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^
	jb	.LBB1_1
.Ltmp7:
.LBB1_2:                                        # %done
	.loc	0 10 3                          # powers.ks:10:3
	# scope in squares: n, sum
	#  10 | sum;
	#     | ^^^ stop point
	movapd	%xmm1, %xmm0
	#  10 | sum;
	#     | ~~~ is returned
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
.Ltmp8:
.Lfunc_end1:
.LCPI1_0:
	.quad	0x3ff0000000000000              # double 1
