// Enough of CUDA C to build an emitted module for the host, for double.c to run.
#include <stddef.h>

#include "module.h"

alignas(16) float shared[SHARED_WORDS];
struct module module = {shared};

struct alignas(8) float2 { float x, y; };
struct alignas(16) float4 { float x, y, z, w; };
struct place { unsigned x; };

#define __global__
#define __device__
#define __noinline__
#define __shared__
#define __align__(bytes)
#define __launch_bounds__(threads, resident)
#define threadIdx place{module.thread}
#define blockIdx place{module.group}
#define __syncthreads() module.barrier(0)
#define __syncthreads_or(vote) module.barrier(vote)
#define __uint_as_float(u) __builtin_bit_cast(float, (unsigned)(u))
#define __float_as_uint(x) __builtin_bit_cast(unsigned, (float)(x))
#define sqrtf __builtin_sqrtf
#define fabsf __builtin_fabsf
#define floorf __builtin_floorf

static inline int min(int a, int b) { return a < b ? a : b; }

// Like the driver, this reads each argument with the type that the kernel declares.
template <class... Args> void unpack(void (*kernel)(Args...), void **arguments) {
  struct call {
    call(void (*kernel)(Args...), Args... args) { kernel(args...); }
  };
  call{kernel, *(Args *)*arguments++...};
}

#define EXPORT(kernel) \
  extern "C" void unpack_##kernel(void **arguments) { unpack(kernel, arguments); }
