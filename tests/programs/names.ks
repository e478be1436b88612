# No name disturbs the runtime or the C library, and none is mistaken for the library's.
def sin(x) 42;
def sqrt(x) 43;
def printf(x) x + 1;
def fprintf(x) x + 1;
def putchar(x) x + 1;
def fflush(x) x + 1;
def stdout(x) x + 1;
def stderr(x) x + 1;
def malloc(x) x + 1;
def free(x) x + 1;
def environ(x) x + 1;
def exit(x) x + 1;
def abs(x) x + 1;
def write(x) x + 1;
def memcpy(x) x + 1;
def double(x) x + 1;
def _start(x) x + 1;
def __libc_start_main(x) x + 1;
def main(x) x + 1;
def root(x) pow(x, 0.5);

printd(sin(0) + cos(0)) : putchard(65) : putchard(10);  #> 43.000000
                                                        #> A
                                                        #> Evaluated to 0.000000
root(16) + sqrt(4);                                     #> Evaluated to 47.000000
printf(fprintf(putchar(fflush(stdout(stderr(malloc(free(environ(0)))))))));  #> Evaluated to 9.000000
exit(abs(write(memcpy(double(_start(__libc_start_main(main(0))))))));        #> Evaluated to 8.000000
