package emit

// Dialect is the prelude that makes the emitted text a program in one language. The text uses OpenCL's names where CUDA can
// borrow them.
type Dialect string

// CUDA must be compiled with CUDAOptions. Its shared memory is sized at the launch, since a declared size is limited to 48 KB.
const CUDA Dialect = `typedef unsigned int uint;
#define KERNEL(threads, resident) extern "C" __global__ void __launch_bounds__(threads, resident)
#define FUNCTION static __device__ __noinline__ void
#define GLOBAL
#define SHARED
#define DECLARE_SHARED(words) extern __shared__ __align__(16) float shared[]
#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define BARRIER __syncthreads()
#define VOTE(any, mine) any = __syncthreads_or(mine)
#define restrict __restrict__
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define sqrt sqrtf
#define fabs fabsf
#define floor floorf
`

// CUDAOptions forbid fused multiply-adds, flushed denormals and approximate quotients and roots.
var CUDAOptions = []string{"--fmad=false", "--ftz=false", "--prec-div=true", "--prec-sqrt=true"}

// OpenCL must be compiled with OpenCLOptions. Version 1.2 has no vote across a group, so it votes in the first shared word.
// A FUNCTION is not static, or the optimiser would give it the shared array's address before PoCL has moved the array.
const OpenCL Dialect = `#pragma OPENCL FP_CONTRACT OFF
#define KERNEL(threads, resident) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define FUNCTION __attribute__((noinline)) void
#define GLOBAL __global
#define SHARED __local
#define DECLARE_SHARED(words) __local float shared[words] __attribute__((aligned(16)))
#define THREAD get_local_id(0)
#define GROUP get_group_id(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define VOTE(any, mine) \
  if (thread == 0) shared[0] = 0; \
  BARRIER; \
  if (mine) shared[0] = 1; \
  BARRIER; \
  any = shared[0] != 0; \
  BARRIER
`

// OpenCLOptions ask for correctly rounded quotients and roots, and for no warnings, which some drivers print themselves.
const OpenCLOptions = "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w"

// voteWords are set aside for VOTE at the start of shared memory. Four keep what follows aligned.
const voteWords = 4
