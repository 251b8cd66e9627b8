// Whether the compiler's portable vectors are in use. MSVC has none, and RETICK_NO_VECTORS builds
// its way with any compiler.
#pragma once

#if defined(__GNUC__) && !defined(RETICK_NO_VECTORS)
#define RETICK_VECTORS
#endif
