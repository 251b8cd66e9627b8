// What every part of the C ABI shares. The functions are in generated headers such as
// "retick/world.h"; tools/abi/README.md says how they are declared.
//
// Every function returns a retick_status and gives its result through `out`. A call that fails has
// changed nothing. Lists, bytes and strings in a result last until the thread's next call. Fill a
// struct with its `_init` function before you set its fields.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** 0 for success, or a retick_error_code. */
typedef int32_t retick_status;

/** A whole number below 2^53. It is a double so that JavaScript passes it as a plain number. */
typedef double retick_u53;

/** Returns 0, or a retick_error_code that fails the call that it was called from. */
typedef retick_status (*retick_callback_function)(void* user, const void* value);
/** Optional. Called once, when the callback will not be called again. */
typedef void (*retick_callback_release)(void* user);

/** The message of this thread's last failed call, in UTF-8. */
const char* retick_last_error(void);

#ifdef __cplusplus
}
#endif
