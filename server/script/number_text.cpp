// Corrects how QuickJS prints a number, because text that rules make must be a browser's text.
//
// For 54 powers of two, such as 2^-24, it gives a digit more than the shortest form that the
// language asks for. A script cannot intercept `${x}`, so the build sends QuickJS's calls here.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): the linker's --wrap chooses these names
extern "C" int __real_js_dtoa(char* text, double value, int radix, int digits, int flags,
                              void* scratch);

extern "C" int __wrap_js_dtoa(char* text, double value, int radix, int digits, int flags,
                              void* scratch) {
  constexpr int kFixedDigitFlags = 3;
  const int size = __real_js_dtoa(text, value, radix, digits, flags, scratch);
  char* const end = text + size;
  char* const exponent = std::find(text, end, 'e');
  int unused = 0;
  if (radix != 10 || (flags & kFixedDigitFlags) != 0 || exponent == end ||
      std::abs(std::frexp(value, &unused)) != 0.5) {
    return size;
  }
  std::array<char, 32> shortest{};
  std::to_chars(shortest.data(), &shortest.back(), value, std::chars_format::scientific);
  char* const kept = std::copy(shortest.begin(), std::ranges::find(shortest, 'e'), text);
  char* const stop = kept == exponent ? end : std::copy(exponent, end, kept);
  *stop = '\0';
  return static_cast<int>(stop - text);
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
