#ifndef __KALEIDOC_FALLBACK_STDLIB_H
#define __KALEIDOC_FALLBACK_STDLIB_H

typedef unsigned long size_t;
#define NULL ((void *)0)

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);

_Noreturn void exit(int);
_Noreturn void _Exit(int);
_Noreturn void abort(void);
char *getenv(const char *);
int system(const char *);

int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double strtod(const char *, char **);

int abs(int);
long labs(long);
long long llabs(long long);
int rand(void);
void srand(unsigned);

#endif
