# squares, from powers.ks:6
squares:                                        # @squares
# %bb.0:                                        # %entry
	# on entry
	li	a0, 1023
	slli	a0, a0, 52
	fmv.d.x	fa4, a0
	fmv.d.x	fa5, zero
	fmv.d	fa3, fa4
.LBB1_1:                                        # %loop
                                                # =>This Inner Loop Header: Depth=1
	# unary~ is inlined into squares for `~i`, line 9
	# scope in unary~: x
	#   4 | x * x;
	#     | ^^^^^ inlined, stop point, roughly
	# n is in fa0; sum is in fa5; i is in fa3; x of unary~ is in fa3
	fmul.d	fa2, fa3, fa3
	# scope in squares: n, sum, i
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^ stop point, roughly
	fle.d	a0, fa0, fa3
	#   9 | sum = sum + ~i) :
	#     | -------------- stop point, roughly
	#     |       ^^^^^^^^
	fadd.d	fa5, fa5, fa2
	#   8 | (for i = 1, i < n in
	#     |      ^
	fadd.d	fa3, fa3, fa4
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^
	beqz	a0, .LBB1_1
# %bb.2:                                        # %done
	# scope in squares: n, sum
	#  10 | sum;
	#     | ^^^ stop point, roughly
	fmv.d	fa0, fa5
	# n is what fa0 held on entry, if the caller can tell
	ret
.Lfunc_end1:
