# squares, from powers.ks:6
#   line 7 has no code: removed by SROAPass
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
	# remark on line 9: unary~ inlined into squares with (cost=-30, threshold=337)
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
	#     | ~~~ is returned, stop point, roughly
	fmv.d	fa0, fa5
	# n is what fa0 held on entry, if the caller can tell
	ret
.Lfunc_end1:

# squares, inlined into main, from powers.ks:12
#   line 7 has no code: removed by SROAPass
#   line 10 has no code: removed by SROAPass
	# ...
.LBB2_1:                                        # %loop.i
                                                # =>This Inner Loop Header: Depth=1
	# remark on line 12: squares inlined into main with (cost=-10, threshold=225)
	# unary~ is inlined into squares for `~i`, line 9
	# squares is inlined into main for `squares(4)`, line 12
	# scope in unary~: x
	#   4 | x * x;
	#     | ^^^^^ inlined, stop point, roughly
	# n of squares is 4; sum of squares is in fa0; i of squares is in fa3
	# x of unary~ is in fa3
	fmul.d	fa2, fa3, fa3
	# squares is inlined into main for `squares(4)`, line 12
	# scope in squares: n, sum, i
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^ inlined, stop point, roughly
	fle.d	a0, fa4, fa3
	#   9 | sum = sum + ~i) :
	#     | -------------- stop point, roughly
	#     |       ^^^^^^^^ inlined
	fadd.d	fa0, fa0, fa2
	#   8 | (for i = 1, i < n in
	#     |      ^ inlined
	fadd.d	fa3, fa3, fa5
	#   8 | (for i = 1, i < n in
	#     |             ^^^^^ inlined
	beqz	a0, .LBB2_1
	# ...
