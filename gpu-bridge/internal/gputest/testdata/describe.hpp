// Prints functions and constants as the vendor's header declares them.
#include <cstdio>
#include <string>
#include <type_traits>

template <class T> std::string describe() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_pointer_v<Plain>) {
    using Target = std::remove_pointer_t<Plain>;
    if constexpr (std::is_class_v<Target> || std::is_function_v<Target>) return "handle";
    else return "*" + describe<Target>();
  } else if constexpr (std::is_void_v<Plain>) {
    return "void";
  } else if constexpr (sizeof(Plain) == 1) {
    return "char";
  } else {
    static_assert(std::is_integral_v<Plain> || std::is_enum_v<Plain>);
    return (std::is_unsigned_v<Plain> ? "u" : "i") + std::to_string(8 * sizeof(Plain));
  }
}

template <class Result, class... Args> std::string signature(Result (*)(Args...)) {
  return ((describe<Result>() + " <-") + ... + (" " + describe<Args>()));
}

// The header's macros turn a plain name into the symbol that a C program would link, such as cuMemAlloc_v2.
#define QUOTE(symbol) #symbol
#define FUNCTION(name) std::printf("%s %s\n", QUOTE(name), signature((decltype(&name))nullptr).c_str())
#define CONSTANT(name, value) \
  (long long)(name) == (value) ? std::puts(#name " is right") : std::printf(#name " is %lld\n", (long long)(name))
