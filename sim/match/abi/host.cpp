// Lets JavaScript functions be callbacks of the C ABI. Only wasm modules have this file.
#include "sim/match/abi/abi.h"

#ifdef __wasm__

#define RETICK_IMPORT(name) __attribute__((import_module("retick"), import_name(name)))

extern "C" {

RETICK_IMPORT("call") retick_status retick_host_call(void* user, const void* value);
RETICK_IMPORT("release") void retick_host_release(void* user);

struct HostCallback {
  retick_callback_function function;
  retick_callback_release release;
  void* user;
};

/// Makes `out` call the JavaScript function that the runtime knows as `user`.
void retick_host_callback(HostCallback* out, void* user) {
  *out = {retick_host_call, retick_host_release, user};
}
}

#endif
