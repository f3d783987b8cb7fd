// What the double and a module built with kernel.hpp know of each other.
enum { SHARED_WORDS = 1 << 16 };

struct module {
  float *shared;
  unsigned thread, group;
  int (*barrier)(int vote);
};

typedef void entry(void **arguments);
