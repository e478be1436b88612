# For GNU as and clang.
    .text
    .globl twice
    .type twice, @function
twice:
    lea (%rdi,%rdi), %eax
    ret
    .size twice, . - twice
