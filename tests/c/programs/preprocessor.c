// Macros, conditionals, includes, joined lines and digraphs.
#include "preprocessor.h"
#define HEADER <stdio.h>
#include HEADER
#include "preprocessor.h"
#pragma anything at all
#

#define WIDTH (HEIGHT + 1)
#define HEIGHT 2
#define HEIGHT   2 /* the same */
#define NOTHING
#define JOINED val ## ue
#define unsigned_too unsigned
int value = 3, loop = 4, other = 5;
#define loop (other + 1)
#define other (loop * 2)

#if defined WIDTH && !defined(MISSING) && WIDTH == 3 && MISSING == 0
int first = 1;
#elif 1 / 0
#error not this one
#else
don't look here
#endif

#if -1 < 0u || (0 && 1 / 0) || 0x7fffffffffffffff + 0 < 1 << 40 || 'a' != 97
#  if nonsense (
#  else
#    unknown
#  endif
#elif (1 ? -1 : 0u) > 0 && 0xffffffff > -1 && ~0 == -1 && 7 % 4 * 2 == 6
int second = 2;
#endif

#undef HEIGHT
#ifndef HEIGHT
#define HEIGHT /* a comment
  over two lines */ 10
#endif

int ma\
in(void) <%
  unsigned_too cells<:2:> = <%WIDTH, NOTHING JOINED%>; // a comment that goes on \
  cells[0] = 0;
  printf("%u %u %d %d %d\n", cells[0], cells[1], loop, other, first + second);
  printf("WIDTH /* kept */ %d %ld %s\n", __LINE__, __STDC_VERSION__, "two \
lines");
#line 100 "elsewhere.c"
  printf("%d %s %d\n", __LINE__, __FILE__, from_header(-HEIGHT));
  return 1 -NOTHING- 1;
%>
