#ifndef __KALEIDOC_FALLBACK_STDDEF_H
#define __KALEIDOC_FALLBACK_STDDEF_H

typedef unsigned long size_t;
#define NULL ((void *)0)
typedef long ptrdiff_t;

#endif
