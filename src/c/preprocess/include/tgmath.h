#ifndef __KALEIDOC_TGMATH_H
#define __KALEIDOC_TGMATH_H

#include <complex.h>
#include <math.h>

/* A value of the type that `x` is computed in. For an integer that is `double`. */
#define __tg_type(x) \
  _Generic((x), float: 0.0f, long double: 0.0L, float _Complex: (float _Complex)0, \
           double _Complex: (double _Complex)0, long double _Complex: (long double _Complex)0, \
           default: 0.0)
#define __tg_type2(x, y) (__tg_type(x) + __tg_type(y))

#define __tg_real(name, type) _Generic(type, float: name##f, double: name, long double: name##l)
#define __tg_any(name, complex_name, type) \
  _Generic(type, float: name##f, double: name, long double: name##l, \
           float _Complex: complex_name##f, double _Complex: complex_name, \
           long double _Complex: complex_name##l)

#define acos(x) __tg_any(acos, cacos, __tg_type(x))(x)
#define acosh(x) __tg_any(acosh, cacosh, __tg_type(x))(x)
#define asin(x) __tg_any(asin, casin, __tg_type(x))(x)
#define asinh(x) __tg_any(asinh, casinh, __tg_type(x))(x)
#define atan(x) __tg_any(atan, catan, __tg_type(x))(x)
#define atanh(x) __tg_any(atanh, catanh, __tg_type(x))(x)
#define cos(x) __tg_any(cos, ccos, __tg_type(x))(x)
#define cosh(x) __tg_any(cosh, ccosh, __tg_type(x))(x)
#define exp(x) __tg_any(exp, cexp, __tg_type(x))(x)
#define log(x) __tg_any(log, clog, __tg_type(x))(x)
#define sin(x) __tg_any(sin, csin, __tg_type(x))(x)
#define sinh(x) __tg_any(sinh, csinh, __tg_type(x))(x)
#define sqrt(x) __tg_any(sqrt, csqrt, __tg_type(x))(x)
#define tan(x) __tg_any(tan, ctan, __tg_type(x))(x)
#define tanh(x) __tg_any(tanh, ctanh, __tg_type(x))(x)
#define fabs(x) __tg_any(fabs, cabs, __tg_type(x))(x)
#define pow(x, y) __tg_any(pow, cpow, __tg_type2(x, y))(x, y)

#define carg(x) __tg_any(carg, carg, __tg_type(x))(x)
#define cimag(x) __tg_any(cimag, cimag, __tg_type(x))(x)
#define conj(x) __tg_any(conj, conj, __tg_type(x))(x)
#define cproj(x) __tg_any(cproj, cproj, __tg_type(x))(x)
#define creal(x) __tg_any(creal, creal, __tg_type(x))(x)

#define cbrt(x) __tg_real(cbrt, __tg_type(x))(x)
#define ceil(x) __tg_real(ceil, __tg_type(x))(x)
#define erf(x) __tg_real(erf, __tg_type(x))(x)
#define erfc(x) __tg_real(erfc, __tg_type(x))(x)
#define exp2(x) __tg_real(exp2, __tg_type(x))(x)
#define expm1(x) __tg_real(expm1, __tg_type(x))(x)
#define floor(x) __tg_real(floor, __tg_type(x))(x)
#define ilogb(x) __tg_real(ilogb, __tg_type(x))(x)
#define lgamma(x) __tg_real(lgamma, __tg_type(x))(x)
#define llrint(x) __tg_real(llrint, __tg_type(x))(x)
#define llround(x) __tg_real(llround, __tg_type(x))(x)
#define log10(x) __tg_real(log10, __tg_type(x))(x)
#define log1p(x) __tg_real(log1p, __tg_type(x))(x)
#define log2(x) __tg_real(log2, __tg_type(x))(x)
#define logb(x) __tg_real(logb, __tg_type(x))(x)
#define lrint(x) __tg_real(lrint, __tg_type(x))(x)
#define lround(x) __tg_real(lround, __tg_type(x))(x)
#define nearbyint(x) __tg_real(nearbyint, __tg_type(x))(x)
#define rint(x) __tg_real(rint, __tg_type(x))(x)
#define round(x) __tg_real(round, __tg_type(x))(x)
#define tgamma(x) __tg_real(tgamma, __tg_type(x))(x)
#define trunc(x) __tg_real(trunc, __tg_type(x))(x)

#define atan2(x, y) __tg_real(atan2, __tg_type2(x, y))(x, y)
#define copysign(x, y) __tg_real(copysign, __tg_type2(x, y))(x, y)
#define fdim(x, y) __tg_real(fdim, __tg_type2(x, y))(x, y)
#define fmax(x, y) __tg_real(fmax, __tg_type2(x, y))(x, y)
#define fmin(x, y) __tg_real(fmin, __tg_type2(x, y))(x, y)
#define fmod(x, y) __tg_real(fmod, __tg_type2(x, y))(x, y)
#define hypot(x, y) __tg_real(hypot, __tg_type2(x, y))(x, y)
#define nextafter(x, y) __tg_real(nextafter, __tg_type2(x, y))(x, y)
#define remainder(x, y) __tg_real(remainder, __tg_type2(x, y))(x, y)

#define frexp(x, y) __tg_real(frexp, __tg_type(x))(x, y)
#define ldexp(x, y) __tg_real(ldexp, __tg_type(x))(x, y)
#define nexttoward(x, y) __tg_real(nexttoward, __tg_type(x))(x, y)
#define scalbln(x, y) __tg_real(scalbln, __tg_type(x))(x, y)
#define scalbn(x, y) __tg_real(scalbn, __tg_type(x))(x, y)

#define fma(x, y, z) __tg_real(fma, __tg_type2(x, y) + __tg_type(z))(x, y, z)
#define remquo(x, y, quotient) __tg_real(remquo, __tg_type2(x, y))(x, y, quotient)

#endif
