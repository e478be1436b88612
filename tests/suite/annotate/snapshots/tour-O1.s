	.text
	.globl	classify                        # -- Begin function classify
	.p2align	4
	.type	classify,@function

# classify, from tour.c:5
#   line 7 has no code: removed by EarlyCSEPass
#   line 14 has no code: removed or merged by SimplifyCFGPass
#   line 19 has no code: never reached
#   line 20 has no code: never reached
classify:                                       # @classify
# %bb.0:                                        # %entry
	# on entry
	movl	%esi, %eax
	# scope in classify: n, k, calls, ratio, pair
	#   9 | calls++;
	#     | -------- stop point, roughly
	#     | ^^^^^
	# n is in %edi; k (line 5) is in %esi; ratio is computed from %rdi and %rsi
	# pair is 0x0 (bytes 4-7), 0x3 (bytes 8-15)
	movl	classify.calls(%rip), %ecx
	#   9 | calls++;
	#     | ^^^^^^^
	incl	%ecx
	movl	%ecx, classify.calls(%rip)
	# remark on line 10: loop not vectorized: that takes -O2
	# scope in classify: n, k, calls, ratio, pair, i
	#  10 | for (int i = 0; i < n; i++) {
	#     |                 ^^^^^ stop point, roughly
	# i is 0
	testl	%edi, %edi
	jle	.LBB0_7
# %bb.1:                                        # %body.preheader
	# scope in classify: n, k, calls, ratio
	#   8 | struct Pair pair = { k * k, 3 };
	#     |                      ^^^^^ moved or shared
	movl	%eax, %edx
	imull	%eax, %edx
	# made, moved or merged while compiling, so no one piece of source
	xorl	%esi, %esi
	leaq	.LJTI0_0(%rip), %r8             # a table of 4 places to jump to
	jmp	.LBB0_2
	.p2align	4
.LBB0_5:                                        # %case3
                                                # in Loop: Header=BB0_2 Depth=1
	# scope in classify: n, k, calls, ratio, pair, i, k
	#  15 | default: { int k = i; calls += k; }
	#     |                       ----------- stop point, roughly
	#     |                       ^^^^^^^^^^
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is in %rdx (bytes 0-3), 0x0 (bytes 4-7), 0x3 (bytes 8-15); i is in %esi
	# k (line 15) is in %esi
	addl	%esi, %ecx
	movl	%ecx, classify.calls(%rip)
.LBB0_6:                                        # %join4
                                                # in Loop: Header=BB0_2 Depth=1
	# scope in classify: n, k, calls, ratio, pair, i
	#  10 | for (int i = 0; i < n; i++) {
	#     |                        ^^^ stop point, roughly
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is in %rdx (bytes 0-3), 0x0 (bytes 4-7), 0x3 (bytes 8-15); i is in %esi
	incl	%esi
	#  10 | for (int i = 0; i < n; i++) {
	#     |                 ^^^^^
	cmpl	%esi, %edi
	je	.LBB0_7
.LBB0_2:                                        # %body
                                                # =>This Inner Loop Header: Depth=1
	#  11 | switch (i & 3) {
	#     |         ^^^^^ stop point, roughly
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is in %rdx (bytes 0-3), 0x0 (bytes 4-7), 0x3 (bytes 8-15); i is in %esi
	movl	%esi, %r9d
	andl	$3, %r9d
	movslq	(%r8,%r9,4), %r9
	addq	%r8, %r9
	jmpq	*%r9
.LBB0_3:                                        # %case
                                                # in Loop: Header=BB0_2 Depth=1
	#  12 | case 0: k += pair.low; break;
	#     |         -------------- stop point, roughly
	#     |         ^^^^^^^^^^^^^
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is in %rdx (bytes 0-3), 0x0 (bytes 4-7), 0x3 (bytes 8-15); i is in %esi
	addl	%edx, %eax
	#  12 | case 0: k += pair.low; break;
	#     |                        ^^^^^^ stop point, roughly
	jmp	.LBB0_6
	.p2align	4
.LBB0_4:                                        # %case1
                                                # in Loop: Header=BB0_2 Depth=1
	# remark on line 13: twice inlined into classify with (cost=-15030, threshold=337)
	# twice is inlined into classify for `twice(k)`, line 13
	# scope in twice: value
	# tour.h:2 | return value * 2;
	#          | ----------------- stop point, roughly
	#          |        ^^^^^^^^^ inlined
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is in %rdx (bytes 0-3), 0x0 (bytes 4-7), 0x3 (bytes 8-15); i is in %esi
	# value of twice is in %eax
	addl	%eax, %eax
	# scope in classify: n, k, calls, ratio, pair, i
	#  13 | case 2: k = twice(k); break;
	#     |                       ^^^^^^ stop point, roughly
	jmp	.LBB0_6
.LBB0_7:                                        # %done
	# scope in classify: n, k, calls, ratio, pair
	#  18 | return k + pair.high;
	#     | --------------------- stop point, roughly
	#     |        ^^^^^^^^^^^^^
	# n is in %edi; k (line 5) is in %eax
	# ratio is unavailable: dropped by register allocation
	# pair is 0x0 (bytes 4-7), 0x3 (bytes 8-15)
	addl	$3, %eax
	#  18 | return k + pair.high;
	#     | ^^^^^^^^^^^^^^^^^^^^^
	# k (line 5) is unavailable: not set yet, or dropped where paths join
	retq
.Lfunc_end0:
	.size	classify, .Lfunc_end0-classify
	.section	.rodata,"a",@progbits
	.p2align	2, 0x0
.LJTI0_0:
	.long	.LBB0_3-.LJTI0_0
	.long	.LBB0_5-.LJTI0_0
	.long	.LBB0_4-.LJTI0_0
	.long	.LBB0_6-.LJTI0_0
                                        # -- End function
	.type	classify.calls,@object          # @classify.calls
	.local	classify.calls
	.comm	classify.calls,4,4
	.section	".note.GNU-stack","",@progbits
