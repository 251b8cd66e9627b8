// For the few functions whose inlining was measured to matter and that compilers get wrong.
#pragma once

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define RETICK_INLINE [[gnu::always_inline]] inline
#else
#define RETICK_INLINE inline
#endif
