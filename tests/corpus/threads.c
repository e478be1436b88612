// OpenMP, whose compilers make functions and variables of their own.
#include <stdio.h>

#define EACH _Pragma("omp parallel for")

static int counter;
#pragma omp threadprivate(counter)

static double dot(int n, const double left[n], const double right[n]) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) \
    schedule(dynamic, 4)
    for (int i = 0; i < n; i++)
        sum += left[i] * right[i];
    return sum;
}

static int fib(int n) {
    int a, b;
    if (n < 2)
        return n;
    #pragma omp task shared(a)   // one half
    a = fib(n - 1);
    #pragma omp task shared(b) firstprivate(n)
    b = fib(n - 2);
    #pragma omp taskwait
    return a + b;
}

int main(int argc, char **argv) {
    double values[64];
    EACH
    for (int i = 0; i < 64; i++)
        values[i] = i * argc;
#pragma omp parallel
    {
#pragma omp single
        printf("%s %d\n", argv[0], fib(argc + 9));
#pragma omp critical
        counter++;
#pragma omp barrier
#pragma omp atomic
        values[0] += 1;
    }
#pragma omp simd collapse(2)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            values[8 * i + j] *= 2;
    return dot(64, values, values) < 0;
}
