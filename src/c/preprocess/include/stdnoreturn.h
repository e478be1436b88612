#ifndef __KALEIDOC_STDNORETURN_H
#define __KALEIDOC_STDNORETURN_H

#define noreturn _Noreturn

#endif
