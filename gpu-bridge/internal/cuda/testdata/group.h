// Runs one group of a launch. Each thread runs alone from one barrier to the next, in a shuffled order, so a kernel that lacks
// a barrier gives wrong results here on every run.
#include <ucontext.h>

#include "module.h"

enum { MOST_THREADS = 1024, STACK = 1 << 18 };

static struct thread { ucontext_t context; int finished; char stack[STACK]; } threads[MOST_THREADS], *running;
static ucontext_t scheduler;
static int votes, outcome;
static entry *kernel;
static void **kernel_arguments;

static int barrier(int vote) {
  votes |= vote != 0;
  swapcontext(&running->context, &scheduler);
  return outcome;
}

static void start_thread(void) {
  kernel(kernel_arguments);
  running->finished = 1;
}

// run_group fails if only some threads reach a barrier, or if one writes past the shared memory of the launch.
static int run_group(struct module *module, entry *run, void **arguments, unsigned group, unsigned n, unsigned shared_bytes) {
  kernel = run;
  kernel_arguments = arguments;
  module->group = group;
  module->barrier = barrier;
  memset(module->shared, 0xff, 4 * SHARED_WORDS);
  for (struct thread *t = threads; t < threads + n; t++) {
    t->finished = 0;
    getcontext(&t->context);
    t->context.uc_stack = (stack_t){.ss_sp = t->stack, .ss_size = STACK};
    t->context.uc_link = &scheduler;
    makecontext(&t->context, start_thread, 0);
  }
  for (unsigned seed = group, finished = 0; finished < n; outcome = votes) {
    // An odd step visits every thread, since their number is a power of two.
    unsigned step = rand_r(&seed) | 1, from = rand_r(&seed);
    votes = 0;
    for (unsigned i = 0; i < n; i++) {
      running = &threads[module->thread = (from + i * step) % n];
      swapcontext(&scheduler, &running->context);
      finished += running->finished;
    }
    if (finished % n) return 0;
  }
  for (unsigned *word = (unsigned *)module->shared + shared_bytes / 4; word < (unsigned *)module->shared + SHARED_WORDS; word++)
    if (*word != ~0u) return 0;
  return 1;
}
