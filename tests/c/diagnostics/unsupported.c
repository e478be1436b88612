// Valid GNU C that we lack: each construct is refused by name.
typedef float four __attribute__((vector_size(16)));
struct holder { four lanes; } holder;
_Complex int gaussian;             // error: complex integers are not supported
_Float16 half;                     // error: `_Float16` is not supported
_BitInt(7) odd;                    // error: `_BitInt` is not supported
double decimal = 1.0df;            // error: decimal floating types are not supported
four ones = {1, 1, 1, 1};          // error: values of vector types are not supported
register long base asm("rbx");     // error: global register variables are not supported
int chosen(void) __attribute__((ifunc("choose")));  // error: the attribute `ifunc` is not supported
int windows(void) __attribute__((ms_abi));  // error: the attribute `ms_abi` is not supported
int strange __attribute__((no_such_thing));  // warning: unknown attribute `no_such_thing`
void take(struct holder);

void body(int n) {
  struct { int items[n]; } s;      // error: members with a variable length are not supported
  holder.lanes + 1;                // error: values of vector types are not supported
  take(holder);                    // error: a struct that holds a vector is not supported
  __builtin_apply_args();          // error: the built-in `__builtin_apply_args` is not supported
  int inner(void) { return 1; }    // error: nested functions are not supported
  asm goto("" : : : : done);       // error: `asm goto` is not supported
done:;
}
