; For nasm and yasm.
section .text
global twice
twice:
    lea eax, [rdi + rdi]
    ret
