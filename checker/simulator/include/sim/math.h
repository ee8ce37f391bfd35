// The mathematical functions that CUDA adds to those of C.
#pragma once

#include <math.h>
#include <sim/qualifiers.h>

// Some C libraries declare a few of these too, and the declarations must agree.
#ifdef __GLIBC__
#define SIM_C_FUNCTION(declaration) extern "C" declaration noexcept
#else
#define SIM_C_FUNCTION(declaration) extern "C" declaration
#endif

#define SIM_FOR_EACH_EXTRA_FUNCTION(X) \
  X(rsqrt)                             \
  X(rcbrt)                             \
  X(exp10)                             \
  X(sinpi)                             \
  X(cospi) X(erfinv) X(erfcinv) X(erfcx) X(normcdf) X(normcdfinv) X(cyl_bessel_i0) X(cyl_bessel_i1)

#define SIM_DECLARE(name)                 \
  SIM_C_FUNCTION(double name(double x));  \
  SIM_C_FUNCTION(float name##f(float x)); \
  SIM_INLINE float name(float x) { return name##f(x); }
SIM_FOR_EACH_EXTRA_FUNCTION(SIM_DECLARE)
#undef SIM_DECLARE

// C++ has no overloads of the Bessel functions for float, and some C libraries have no j0f either.
#define SIM_BESSEL(kind)                                                  \
  SIM_INLINE float kind##0(float x) { return float(kind##0(double{x})); } \
  SIM_INLINE float kind##1(float x) { return float(kind##1(double{x})); } \
  SIM_INLINE float kind##n(int order, float x) { return float(kind##n(order, double{x})); }
SIM_BESSEL(j)
SIM_BESSEL(y)
#undef SIM_BESSEL

namespace sim {

double length(int count, const float* sides);
double length(int count, const double* sides);

}  // namespace sim

#define SIM_LENGTHS(T, f)                                                                     \
  SIM_INLINE T rhypot##f(T a, T b) { return T(1 / hypot(double(a), double(b))); }             \
  SIM_INLINE T norm3d##f(T a, T b, T c) {                                                     \
    return T(hypot(hypot(double(a), double(b)), double(c)));                                  \
  }                                                                                           \
  SIM_INLINE T norm4d##f(T a, T b, T c, T d) { return T(hypot(norm3d(a, b, c), double(d))); } \
  SIM_INLINE T rnorm3d##f(T a, T b, T c) { return T(1 / norm3d(a, b, c)); }                   \
  SIM_INLINE T rnorm4d##f(T a, T b, T c, T d) { return T(1 / norm4d(a, b, c, d)); }           \
  SIM_INLINE T norm##f(int count, const T* sides) { return T(sim::length(count, sides)); }    \
  SIM_INLINE T rnorm##f(int count, const T* sides) { return T(1 / sim::length(count, sides)); }
SIM_LENGTHS(double, )
SIM_LENGTHS(float, f)
#undef SIM_LENGTHS

// Functions that answer through pointers. The C library's would write through them unobserved, and
// its declarations cannot be replaced, hence the macros.

#define SIM_SIN_AND_COS(name, T, sine, cosine) \
  SIM_INLINE void name(T x, T* s, T* c) {      \
    *s = sine(x);                              \
    *c = cosine(x);                            \
  }

#define sincos sim_sincos
#define sincosf sim_sincosf
#define __sincosf sim_fast_sincosf

// The fast functions take the same short cuts as the hardware's, so they lose accuracy where those
// do, though not in the same last bits. glibc uses their names too.

namespace sim {

float fast_exp(float x);
float fast_exp10(float x);
float fast_log(float x);
float fast_log2(float x);
float fast_log10(float x);
float fast_pow(float x, float y);
float fast_sin(float x);
float fast_cos(float x);
float fast_tan(float x);

}  // namespace sim

#define __expf sim::fast_exp
#define __exp10f sim::fast_exp10
#define __logf sim::fast_log
#define __log2f sim::fast_log2
#define __log10f sim::fast_log10
#define __powf sim::fast_pow
#define __sinf sim::fast_sin
#define __cosf sim::fast_cos
#define __tanf sim::fast_tan
#define __tanhf tanhf

float __fdividef(float x, float y);
float __saturatef(float x);
SIM_INLINE float fdividef(float x, float y) { return x / y; }
SIM_INLINE double fdivide(double x, double y) { return x / y; }

// clang-format off
SIM_SIN_AND_COS(sincos, double, sin, cos)
SIM_SIN_AND_COS(sincos, float, sinf, cosf)
SIM_SIN_AND_COS(sincosf, float, sinf, cosf)
SIM_SIN_AND_COS(__sincosf, float, __sinf, __cosf)
SIM_SIN_AND_COS(sincospi, double, sinpi, cospi)
SIM_SIN_AND_COS(sincospi, float, sinpif, cospif)
SIM_SIN_AND_COS(sincospif, float, sinpif, cospif)
// clang-format on
#undef SIM_SIN_AND_COS
