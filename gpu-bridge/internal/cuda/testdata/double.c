// A test double of NVIDIA's driver library. It is compiled against the real cuda.h, and holds its caller to the rules that
// header states. Its modules are the emitted CUDA C, built for the host with kernel.hpp, and it runs a group's threads as
// coroutines. It also loads real cubins, which it cannot run.
#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "group.h"

enum { MOST = 4096, PAGE = 1 << 16, USUAL_SHARED = 48 << 10 };

// Tests fill this in. Its layout is that of hardware in double_test.go.
static struct hardware {
  int version, devices, capability, units, threads, group_bytes, unit_bytes, watchdog;
  size_t memory;
} hardware;

struct CUctx_st { size_t used; };
struct CUfunc_st { CUcontext context; struct module *module; entry *run; int shared_bytes; };
struct CUmod_st { CUcontext context; void *library; char *cubin; size_t size; int n; struct CUfunc_st functions[512]; };
struct CUstream_st { CUcontext context; void *to; const void *from; size_t size; };

static struct CUctx_st contexts[8];
static struct allocation { CUcontext context; char *map, *start; size_t mapped, size; } allocations[MOST];
static struct { char call[64]; int after; CUresult result; } failure;
static int started, live, launches;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread CUcontext current;

void double_reset(const struct hardware *h) {
  hardware = *h;
  memset(contexts, 0, sizeof contexts);
  memset(allocations, 0, sizeof allocations);
  failure.call[0] = started = live = launches = 0;
}

// double_fail makes one call of a function fail, after some have succeeded.
void double_fail(const char *call, int after, CUresult result) {
  strcpy(failure.call, call);
  failure.after = after;
  failure.result = result;
}

int double_live(void) { return live; } // allocations, modules and streams
int double_launches(void) { return launches; }

static void unlock(int *unused) { pthread_mutex_unlock(&lock); }

#define REQUIRE(condition, error) if (!(condition)) return CUDA_ERROR_##error
#define ENTER \
  pthread_mutex_lock(&lock); \
  int held __attribute__((cleanup(unlock))); \
  if (!strcmp(failure.call, __func__) && failure.after-- == 0) return failure.result
#define ENTER_STARTED ENTER; REQUIRE(started, NOT_INITIALIZED)
#define ENTER_CONTEXT ENTER_STARTED; REQUIRE(current, INVALID_CONTEXT)
#define OWN(thing) REQUIRE(thing && thing->context == current, INVALID_HANDLE)
#define DEVICE(device) REQUIRE(0 <= device && device < hardware.devices, INVALID_DEVICE)

CUresult cuInit(unsigned flags) {
  ENTER;
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(hardware.devices, NO_DEVICE);
  started = 1;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) { ENTER; *version = hardware.version; return CUDA_SUCCESS; }

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = error == CUDA_ERROR_LAUNCH_TIMEOUT ? "CUDA_ERROR_LAUNCH_TIMEOUT" : NULL;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *n) { ENTER_STARTED; *n = hardware.devices; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { ENTER_STARTED; DEVICE(ordinal); *device = ordinal; return CUDA_SUCCESS; }

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  ENTER_STARTED;
  DEVICE(device);
  strncpy(name, "Test double", size);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ENTER_STARTED;
  DEVICE(device);
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = hardware.capability / 10; break;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = hardware.capability % 10; break;
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = hardware.units; break;
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = hardware.threads; break;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = hardware.group_bytes; break;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: *value = hardware.unit_bytes; break;
  case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: *value = hardware.watchdog; break;
  default: return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  ENTER_STARTED;
  DEVICE(device);
  *context = &contexts[device];
  return CUDA_SUCCESS;
}

// A second push means that a goroutine changed threads before its pop.
CUresult cuCtxPushCurrent(CUcontext context) {
  ENTER_STARTED;
  REQUIRE(context && !current, INVALID_CONTEXT);
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) { ENTER_CONTEXT; *context = current; current = NULL; return CUDA_SUCCESS; }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER_CONTEXT;
  struct CUmod_st made = {current};
  if (!memcmp(image, ELFMAG, SELFMAG)) {
    const Elf64_Ehdr *header = image;
    REQUIRE(header->e_machine == EM_CUDA, INVALID_IMAGE);
    made.cubin = memcpy(malloc(header->e_shoff), image, made.size = header->e_shoff);
  } else {
    made.library = dlopen(image, RTLD_NOW);
    REQUIRE(made.library, INVALID_IMAGE);
  }
  *(*module = malloc(sizeof made)) = made;
  live++;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER_CONTEXT;
  OWN(module);
  struct CUfunc_st made = {current, .shared_bytes = USUAL_SHARED};
  if (module->cubin) {
    REQUIRE(memmem(module->cubin, module->size, name, strlen(name) + 1), NOT_FOUND);
  } else {
    char symbol[256] = "unpack_";
    made.module = dlsym(module->library, "module");
    made.run = dlsym(module->library, strcat(symbol, name));
    REQUIRE(made.run, NOT_FOUND);
  }
  *(*function = &module->functions[module->n++]) = made;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  ENTER_CONTEXT;
  OWN(function);
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= hardware.group_bytes, INVALID_VALUE);
  function->shared_bytes = value;
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER_CONTEXT;
  OWN(module);
  free(module->cubin);
  free(module);
  live--;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER_CONTEXT;
  (*stream = calloc(1, sizeof **stream))->context = current;
  live++;
  return CUDA_SUCCESS;
}

// A copy happens as late as it may: when the stream is next used.
static void drain(CUstream stream) {
  if (stream->size) memcpy(stream->to, stream->from, stream->size);
  stream->size = 0;
}

CUresult cuStreamSynchronize(CUstream stream) {
  int wanted = stream->size;
  stream->size = 0; // a failed stream forgets its work
  ENTER_CONTEXT;
  OWN(stream);
  stream->size = wanted;
  drain(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) { ENTER_CONTEXT; OWN(stream); free(stream); live--; return CUDA_SUCCESS; }

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  ENTER_CONTEXT;
  *free = (*total = hardware.memory) - current->used;
  return CUDA_SUCCESS;
}

// New memory holds junk, and ends where a kernel that overruns it will crash.
CUresult cuMemAlloc(CUdeviceptr *memory, size_t size) {
  ENTER_CONTEXT;
  REQUIRE(size, INVALID_VALUE);
  REQUIRE(current->used + size <= hardware.memory, OUT_OF_MEMORY);
  struct allocation *a = allocations;
  while (a->context) a++;
  size_t whole = (size + PAGE - 1) / PAGE * PAGE;
  char *map = mmap(NULL, whole + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *end = (char *)(((size_t)map + PAGE) / PAGE * PAGE) + whole;
  mprotect(end - whole, whole, PROT_READ | PROT_WRITE);
  *a = (struct allocation){current, map, memset(end - (size + 15) / 16 * 16, 0xff, size), whole + 2 * PAGE, size};
  *memory = (CUdeviceptr)a->start;
  current->used += size;
  live++;
  return CUDA_SUCCESS;
}

static struct allocation *holding(CUdeviceptr memory, size_t size) {
  for (struct allocation *a = allocations; a < allocations + MOST; a++)
    if (a->context == current && a->start <= (char *)memory && (char *)memory + size <= a->start + a->size) return a;
  return NULL;
}

CUresult cuMemFree(CUdeviceptr memory) {
  ENTER_CONTEXT;
  struct allocation *a = holding(memory, 1);
  REQUIRE(a && a->start == (char *)memory, INVALID_VALUE);
  munmap(a->map, a->mapped);
  current->used -= a->size;
  a->context = NULL;
  live--;
  return CUDA_SUCCESS;
}

CUresult cuMemsetD32Async(CUdeviceptr memory, unsigned value, size_t words, CUstream stream) {
  ENTER_CONTEXT;
  OWN(stream);
  REQUIRE(holding(memory, 4 * words), INVALID_VALUE);
  drain(stream);
  while (words--) ((unsigned *)memory)[words] = value;
  return CUDA_SUCCESS;
}

static CUresult copy(void *to, const void *from, CUdeviceptr memory, size_t size, CUstream stream) {
  OWN(stream);
  REQUIRE(holding(memory, size), INVALID_VALUE);
  drain(stream);
  *stream = (struct CUstream_st){current, to, from, size};
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  ENTER_CONTEXT;
  return copy((void *)to, from, to, size, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  ENTER_CONTEXT;
  return copy(to, (void *)from, from, size, stream);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x, unsigned group_y,
                        unsigned group_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra) {
  ENTER_CONTEXT;
  OWN(function);
  OWN(stream);
  REQUIRE(grid_x && grid_y == 1 && grid_z == 1 && group_x && group_y == 1 && group_z == 1 && !extra, INVALID_VALUE);
  REQUIRE(group_x <= hardware.threads && shared_bytes <= function->shared_bytes, INVALID_VALUE);
  REQUIRE(function->run, NOT_SUPPORTED);
  drain(stream);
  launches++;
  for (unsigned group = grid_x; group--;)
    REQUIRE(run_group(function->module, function->run, arguments, group, group_x, shared_bytes), LAUNCH_FAILED);
  return CUDA_SUCCESS;
}
