// Marks a pass of the kernel: one function with everything inlined, so that lanes stay in
// registers.
#pragma once

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(RETICK_PORTABLE_KERNEL)
#define RETICK_PASS [[gnu::flatten, gnu::noinline]]
#else
#define RETICK_PASS
#endif
