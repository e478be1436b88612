; total, from shadow.ks:3
define double @total(double %price, double %count) #0 {
entry:
  ; on entry
  %price.home = alloca double, align 8
  %count.home = alloca double, align 8
  %price.home2 = alloca double, align 8
  %discount.home = alloca double, align 8
  %price.home4 = alloca double, align 8
  ; price (line 3) is copied to %price.home
  ; count is copied to %count.home
  ; price (line 4) is copied to %price.home2
  ; discount is copied to %discount.home
  ; price (line 6) is copied to %price.home4
  store volatile double %price, ptr %price.home, align 8
  store volatile double %count, ptr %count.home, align 8
  ; scope in total: price, count
  ;   4 | var price = price * count in
  ;     |     ^^^^^^^^^^^^^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  ;   4 | var price = price * count in
  ;     |             ^^^^^^^^^^^^^
  %multiplied = fmul double %price, %count
  ;   4 | var price = price * count in
  ;     |     ^^^^^^^^^^^^^^^^^^^^^
  store volatile double %multiplied, ptr %price.home2, align 8
  ; scope in total: price, count, price
  ;   5 | var discount = if count > 9 then 0.1 else 0 in
  ;     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  ;   5 | var discount = if count > 9 then 0.1 else 0 in
  ;     |                   ^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  %test = fcmp ugt double %count, 9.000000e+00
  br i1 %test, label %then, label %else

then:                                           ; preds = %entry
  ;   5 | var discount = if count > 9 then 0.1 else 0 in
  ;     |                                  ^^^ stop point
  call void asm sideeffect "nop", ""() #2
  ; added by the compiler
  br label %join

else:                                           ; preds = %entry
  ;   5 | var discount = if count > 9 then 0.1 else 0 in
  ;     |                                           ^ stop point
  call void asm sideeffect "nop", ""() #2
  ; added by the compiler
  br label %join

join:                                           ; preds = %else, %then
  ; paths join: each value is picked by the block that ran before
  %tmp.slot.0 = phi double [ 1.000000e-01, %then ], [ 0.000000e+00, %else ]
  ; made, moved or merged while compiling, so no one piece of source
  call void asm sideeffect "", ""()
  ;   5 | var discount = if count > 9 then 0.1 else 0 in
  ;     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  call void asm sideeffect "", ""() #2
  store volatile double %tmp.slot.0, ptr %discount.home, align 8
  ; scope in total: price, count, price, discount
  ;   6 | (var price = price * (1 - discount) in
  ;     |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  ;   6 | (var price = price * (1 - discount) in
  ;     |                       ^^^^^^^^^^^^
  %subtracted = fsub double 1.000000e+00, %tmp.slot.0
  ;   6 | (var price = price * (1 - discount) in
  ;     |              ^^^^^^^^^^^^^^^^^^^^^^
  %multiplied9 = fmul double %multiplied, %subtracted
  ;   6 | (var price = price * (1 - discount) in
  ;     |      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  store volatile double %multiplied9, ptr %price.home4, align 8
  ; scope in total: price, count, price, discount, price
  ;   7 | printd(price)) :
  ;     | ^^^^^^^^^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  %printd = call double @printd(double %multiplied9) #3
  ; scope in total: price, count, price, discount
  ;   8 | price;
  ;     | ^^^^^ stop point
  call void asm sideeffect "nop", ""() #2
  ;   8 | price;
  ;     | ~~~~~ is returned
  ret double %multiplied
}
