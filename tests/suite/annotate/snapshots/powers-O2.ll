; ModuleID = 'powers.ks'
source_filename = "powers.ks"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@kaleidoc.text.2 = private unnamed_addr constant [17 x i8] c"Evaluated to %f\0A\00", align 1
@stdout = external local_unnamed_addr global ptr, align 8
@stderr = external local_unnamed_addr global ptr, align 8

; unary~, from powers.ks:3
define double @unary_tilde(double %x) local_unnamed_addr #0 {
entry:
  ; x is %x
  ; scope in unary~: x
  ;   4 | x * x;
  ;     | ^^^^^ stop point, roughly
  %multiplied = fmul double %x, %x
  ;   4 | x * x;
  ;     | ~~~~~ is returned
  ret double %multiplied
}

; squares, from powers.ks:6
;   line 7 has no code: removed by SROAPass
define double @squares(double %n) local_unnamed_addr #0 {
entry:
  ; n is %n
  ; sum is 0
  ; i is 1
  ; added by the compiler
  br label %loop

loop:                                           ; preds = %loop, %entry
  ; paths join: each value is picked by the block that ran before
  %sum.slot.0 = phi double [ 0.000000e+00, %entry ], [ %added, %loop ]
  %i.slot.0 = phi double [ 1.000000e+00, %entry ], [ %added4, %loop ]
  ; i is %i.slot.0
  ; sum is %sum.slot.0
  ; x of unary~ is %i.slot.0
  ; remark on line 9: unary~ inlined into squares with (cost=-30, threshold=337)
  ; unary~ is inlined into squares for `~i`, line 9
  ; scope in unary~: x
  ;   4 | x * x;
  ;     | ^^^^^ inlined, stop point, roughly
  %multiplied.i = fmul double %i.slot.0, %i.slot.0
  ; scope in squares: n, sum, i
  ;   9 | sum = sum + ~i) :
  ;     | -------------- stop point, roughly
  ;     |       ^^^^^^^^
  %added = fadd double %sum.slot.0, %multiplied.i
  ; sum is %added
  ; remark on line 8: loop not vectorized: integer loop induction variable could not be identified
  ; remark on line 8: loop not vectorized: Cannot vectorize uncountable loop
  ; remark on line 8: loop not vectorized: could not determine number of loop iterations
  ;   8 | (for i = 1, i < n in
  ;     |             ^^^^^ stop point, roughly
  %test = fcmp ult double %i.slot.0, %n
  ;   8 | (for i = 1, i < n in
  ;     |      ^
  %added4 = fadd double %i.slot.0, 1.000000e+00
  ; i is %added4
  ;   8 | (for i = 1, i < n in
  ;     |             ^^^^^
  br i1 %test, label %loop, label %done

done:                                           ; preds = %loop
  ; scope in squares: n, sum
  ;  10 | sum;
  ;     | ~~~ is returned, stop point, roughly
  ret double %added
}

; main, from powers.ks:12
;   line 12 has no code: removed by GVNPass
;   remark on line 12: squares inlined into main with (cost=-10, threshold=225)
;   remark on line 8: completely unrolled loop with 4 iterations
define i32 @main() local_unnamed_addr #0 {
entry:
  ; added by the compiler
  %kaleidoc.report = tail call double @kaleidoc.report(double 3.000000e+01)
  ret i32 0
}

; kaleidoc.report, from the runtime
define weak double @kaleidoc.report(double %tmp) local_unnamed_addr #0 section ".text.kaleidoc_runtime" {
entry:
  ; value is %tmp
  %loaded = load ptr, ptr @stdout, align 8
  %fflush = tail call i32 @fflush(ptr %loaded)
  %loaded1 = load ptr, ptr @stderr, align 8
  %fprintf = tail call i32 (ptr, ptr, ...) @fprintf(ptr %loaded1, ptr nonnull @kaleidoc.text.2, double %tmp) #2
  ret double 0.000000e+00
}

declare noundef i32 @fflush(ptr noundef captures(none)) local_unnamed_addr #1

declare noundef i32 @fprintf(ptr noundef captures(none), ptr noundef readonly captures(none), ...) local_unnamed_addr #1

attributes #0 = { nobuiltin uwtable }
attributes #1 = { nofree nounwind }
attributes #2 = { cold }
