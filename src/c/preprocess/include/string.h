#include_next <string.h>

/* In GNU C these are there even if `_POSIX_C_SOURCE` has made the C library leave them out. */
#if !defined __STRICT_ANSI__ && defined __GLIBC__ && !defined __USE_XOPEN2K8
char *(strdup)(const char *);
char *(strndup)(const char *, size_t);
size_t (strnlen)(const char *, size_t);
#endif
