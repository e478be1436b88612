; squares, from powers.ks:6
define double @squares(double %n) #0 !dbg !13 {
entry:
  ; on entry
  %n.slot = alloca double, align 8
  %sum.slot = alloca double, align 8
  %i.slot = alloca double, align 8
    #dbg_declare(ptr %n.slot, !14, !DIExpression(), !15)  ; n is in %n.slot
    #dbg_declare(ptr %sum.slot, !16, !DIExpression(), !18)  ; sum is in %sum.slot
    #dbg_declare(ptr %i.slot, !19, !DIExpression(), !21)  ; i is in %i.slot
  store double %n, ptr %n.slot, align 8
  ; scope in squares: n
  ;   7 | var sum = 0 in
  ;     |     ^^^^^^^ stop point
  store double 0.000000e+00, ptr %sum.slot, align 8, !dbg !22  ; 7:7 in squares
  ; scope in squares: n, sum
  ;   8 | (for i = 1, i < n in
  ;     |  ^^^^^^^^^ stop point
  store double 1.000000e+00, ptr %i.slot, align 8, !dbg !23  ; 8:4 in squares, scope of sum
  ; added by the compiler
  br label %loop, !dbg !23

loop:                                           ; preds = %loop, %entry
  ; scope in squares: n, sum, i
  ;   9 | sum = sum + ~i) :
  ;     | ^^^^^^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""(), !dbg !24  ; 9:5 in squares, scope of i
  ;   9 | sum = sum + ~i) :
  ;     |       ^^^
  %sum = load double, ptr %sum.slot, align 8, !dbg !24
  ;   9 | sum = sum + ~i) :
  ;     |              ^
  %i = load double, ptr %i.slot, align 8, !dbg !24
  ;   9 | sum = sum + ~i) :
  ;     |             ^^
  %unary_tilde = call double @unary_tilde(double %i), !dbg !25  ; 9:17 in squares, scope of i
  ;   9 | sum = sum + ~i) :
  ;     |       ^^^^^^^^
  %added = fadd double %sum, %unary_tilde, !dbg !25
  ;   9 | sum = sum + ~i) :
  ;     | ^^^^^^^^^^^^^^
  store double %added, ptr %sum.slot, align 8, !dbg !25
  ;   8 | (for i = 1, i < n in
  ;     |             ----- stop point
  ;     |             ^
  %i1 = load double, ptr %i.slot, align 8, !dbg !26  ; 8:15 in squares, scope of i
  ;   8 | (for i = 1, i < n in
  ;     |                 ^
  %n2 = load double, ptr %n.slot, align 8, !dbg !26
  ;   8 | (for i = 1, i < n in
  ;     |             ^^^^^
  %test = fcmp ult double %i1, %n2, !dbg !26
  ;   8 | (for i = 1, i < n in
  ;     |      ^
  %i3 = load double, ptr %i.slot, align 8, !dbg !26
  %added4 = fadd double %i3, 1.000000e+00, !dbg !26
  store double %added4, ptr %i.slot, align 8, !dbg !26
  ;   8 | (for i = 1, i < n in
  ;     |             ^^^^^
  br i1 %test, label %loop, label %done, !dbg !26

done:                                           ; preds = %loop
  ; scope in squares: n, sum
  ;  10 | sum;
  ;     | ^^^ stop point
  %sum5 = load double, ptr %sum.slot, align 8, !dbg !27  ; 10:3 in squares, scope of sum
  ;  10 | sum;
  ;     | ~~~ is returned
  ret double %sum5, !dbg !27
}
