; classify, from tour.c:5
;   line 7 has no code: removed by EarlyCSEPass
;   line 14 has no code: removed or merged by SimplifyCFGPass
;   line 19 has no code: never reached
;   line 20 has no code: never reached
define i32 @classify(i32 noundef %n, i32 noundef %k) local_unnamed_addr #0 {
entry:
  ; n is %n
  ; k (line 5) is %k
  ; ratio is computed from %n and %k
  ; pair is 0 (bytes 0-3)
  ; pair is 0 (bytes 4-7)
  ; pair is 0 (bytes 8-15)
  ; scope in classify: n, k, calls, ratio
  ;   8 | struct Pair pair = { k * k, 3 };
  ;     |             ------------------- stop point, roughly
  ;     |                      ^^^^^
  %multiplied = mul nsw i32 %k, %k
  ; pair is %multiplied (bytes 0-3)
  ; pair is 3 (bytes 8-15)
  ; scope in classify: n, k, calls, ratio, pair
  ;   9 | calls++;
  ;     | -------- stop point, roughly
  ;     | ^^^^^
  %loaded = load i32, ptr @classify.calls, align 4
  ;   9 | calls++;
  ;     | ^^^^^^^
  %added = add nsw i32 %loaded, 1
  store i32 %added, ptr @classify.calls, align 4
  ; i is 0
  ; remark on line 10: loop not vectorized: that takes -O2
  ; scope in classify: n, k, calls, ratio, pair, i
  ;  10 | for (int i = 0; i < n; i++) {
  ;     |                 ^^^^^ stop point, roughly
  %test40 = icmp sgt i32 %n, 0
  br i1 %test40, label %body, label %done

body:                                           ; preds = %entry, %join4
  ; paths join: each value is picked by the block that ran before
  %k.slot.043 = phi i32 [ %k.slot.1, %join4 ], [ %k, %entry ]
  %i.slot.042 = phi i32 [ %added21, %join4 ], [ 0, %entry ]
  %added193941 = phi i32 [ %added1938, %join4 ], [ %added, %entry ]
  ; k (line 5) is %k.slot.043
  ; i is %i.slot.042
  ;  11 | switch (i & 3) {
  ;     |         ^^^^^ stop point, roughly
  %and = and i32 %i.slot.042, 3
  switch i32 %and, label %default.unreachable44 [
    i32 0, label %case
    i32 2, label %case1
    i32 3, label %join4
    i32 1, label %case3
  ]

case:                                           ; preds = %body
  ;  12 | case 0: k += pair.low; break;
  ;     |         -------------- stop point, roughly
  ;     |         ^^^^^^^^^^^^^
  %added14 = add nsw i32 %k.slot.043, %multiplied
  ; k (line 5) is %added14
  ;  12 | case 0: k += pair.low; break;
  ;     |                        ^^^^^^ stop point, roughly
  br label %join4

case1:                                          ; preds = %body
  ; value of twice is %k.slot.043
  ; remark on line 13: twice inlined into classify with (cost=-15030, threshold=337)
  ; twice is inlined into classify for `twice(k)`, line 13
  ; scope in twice: value
  ; tour.h:2 | return value * 2;
  ;          | ----------------- stop point, roughly
  ;          |        ^^^^^^^^^ inlined
  %multiplied.i = shl nsw i32 %k.slot.043, 1
  ; k (line 5) is %multiplied.i
  ; scope in classify: n, k, calls, ratio, pair, i
  ;  13 | case 2: k = twice(k); break;
  ;     |                       ^^^^^^ stop point, roughly
  br label %join4

default.unreachable44:                          ; preds = %body
  ; made, moved or merged while compiling, so no one piece of source
  unreachable

case3:                                          ; preds = %body
  ; k (line 15) is %i.slot.042
  ; scope in classify: n, k, calls, ratio, pair, i, k
  ;  15 | default: { int k = i; calls += k; }
  ;     |                       ----------- stop point, roughly
  ;     |                       ^^^^^^^^^^
  %added19 = add nsw i32 %added193941, %i.slot.042
  store i32 %added19, ptr @classify.calls, align 4
  ; added by the compiler
  br label %join4

join4:                                          ; preds = %case, %case1, %case3, %body
  ; paths join: each value is picked by the block that ran before
  %added1938 = phi i32 [ %added193941, %case ], [ %added193941, %case1 ], [ %added193941, %body ], [ %added19, %case3 ]
  %k.slot.1 = phi i32 [ %added14, %case ], [ %multiplied.i, %case1 ], [ %k.slot.043, %body ], [ %k.slot.043, %case3 ]
  ; k (line 5) is %k.slot.1
  ; scope in classify: n, k, calls, ratio, pair, i
  ;  10 | for (int i = 0; i < n; i++) {
  ;     |                        ^^^ stop point, roughly
  %added21 = add nuw nsw i32 %i.slot.042, 1
  ; i is %added21
  ;  10 | for (int i = 0; i < n; i++) {
  ;     |                 ^^^^^
  %exitcond.not = icmp eq i32 %added21, %n
  br i1 %exitcond.not, label %done, label %body

done:                                           ; preds = %join4, %entry
  ; paths join: each value is picked by the block that ran before
  %k.slot.0.lcssa = phi i32 [ %k, %entry ], [ %k.slot.1, %join4 ]
  ; scope in classify: n, k, calls, ratio, pair
  ;  18 | return k + pair.high;
  ;     | --------------------- stop point, roughly
  ;     |        ^^^^^^^^^^^^^
  %added25 = add i32 %k.slot.0.lcssa, 3
  ;  18 | return k + pair.high;
  ;     | ^^^^^^^^^^^^^^^^^^^^^
  ret i32 %added25
}
