/* Honest C that a careless verifier would reject. */
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "awkward.h"

struct shape {
    int width, height;
    unsigned filled : 1, colour : 7;
    union { long id; char tag[8]; };
    char name[];
};

struct __attribute__((packed)) wire { char kind; long length : 20; };
struct nothing { int none[0]; };

getter(width)
define_counter(long,
               calls);
_Thread_local int depth;
/* The linker stores one of these names as the tail of the other. */
int total, subtotal;
struct wire wire;
struct nothing nothing;

int never_called(int seed) {
    int table[64];
    each(64) table[index] = seed * index;
    return table[seed & 63];
}

static inline __attribute__((always_inline)) int twice(int value) {
    int doubled = value + value;
    return doubled;
}

int checksum(int count, ...) {
    va_list rest;
    int sum = 0;
    va_start(rest, count);
    while (count--)	sum   +=   va_arg(rest, int); /* é */ sum++;
    va_end(rest);
    return sum;
}

static int
one_statement(void)
{
    int unused;
    static int kept = 3;
#if 0
    kept++; /* it isn't compiled */
#endif
    return kept;
}

static int give_up(void) {
    abort();
    return 0;
}

static int ended_by_macro(int x) {
    x++;
    return x;
finish

static int reuses_its_frame(int count) {
    int sum = 0;
    {
        char later[100];
        { char first[100]; sum += snprintf(first, sizeof first, "%d", count); }
        sum += snprintf(later, sizeof later, "%d}", sum);
    }
    char sized[count + 1];
    memset(sized, 1, sizeof sized);
    return sum + sized[count];
}

int main(int argc, char **argv) {
    struct shape *shape = calloc(1, sizeof *shape + 8);
    assert(shape && argv);
    shape->width = twice(argc);
    swap(int, shape->width,
         shape->height);
    if (argc > 5)
        goto failed;
    calls += depth + total + subtotal + ended_by_macro(argc);
    return get_width(shape) + checksum(2, 1, 2) + one_statement() + reuses_its_frame(argc);
failed:
    return give_up();
}

#define TRACING 0
#define leave(value) return value

int folded(int x) {
    if (TRACING && x)
        puts("x");
    return x;
}

int left_early(int x) {
    leave(x + 1);
    return 0;
}
