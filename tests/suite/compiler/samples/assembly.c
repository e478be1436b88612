/* GNU `asm` for x86-64, with each kind of constraint. */
#include <stdio.h>

__attribute__((used)) static int secret = 40;
__attribute__((used)) static int helper(void) { return 2; }
int answer(void);
__asm__(".text\n"
        "answer: push %rbx\n"
        "  call helper\n"
        "  add secret(%rip), %eax\n"
        "  pop %rbx\n"
        "  ret\n"
        ".section .rodata.shared,\"aG\",@progbits,shared,comdat\n"
        ".weak shared\n"
        "shared: .long 9\n"
        ".text");
extern const int shared;

struct pair { short low, high; };

int main(int argc, char **argv) {
  long sum = argc, low, high;
  __asm__("add %1, %0" : "+r"(sum) : "g"(41L) : "cc");
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(argc << 20), "rm"(1L << 50));
  printf("%d %d %ld %ld %ld\n", answer(), shared, sum, low, high);

  int cell = 1, early;
  __asm__ volatile("lock; addl %1, %0" : "+m"(cell) : "ir"(argc) : "memory");
  __asm__("movl $7, %0\n addl %1, %0\n addl %2, %0" : "=&r"(early) : "r"(argc), "m"(cell));
  _Bool is_below;
  __asm__("cmp %2, %1" : "=@ccb"(is_below) : "r"(argc), "i"(5));
  printf("%d %d %d\n", cell, early, is_below);

  double root;
  long double magnitude;
  __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(argc * 6.25));
  __asm__("fabs" : "=t"(magnitude) : "0"(-1.5L * argc));
  struct pair pair = {1, 2};
  __asm__("roll $16, %k0" : "+r"(pair));
  printf("%g %Lg %d\n", root, magnitude, pair.low);

  register long fourth __asm__("r10") = 12;
  __asm__("jmp skip%=\n ud2\n skip%=: lea %c[more](%%r10), %[out]"
          : [out] "=r,m"(sum)
          : "r,r"(fourth), [more] "i,i"(3)
          : "%rcx", "xmm3");
  printf("%ld\n", sum);
}
