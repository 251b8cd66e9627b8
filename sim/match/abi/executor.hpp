// The executor of every world and match that is made through the C ABI.
#pragma once

#include "sim/base/executor.hpp"

namespace retick::abi {

/// Null except in the threaded wasm module.
inline Executor* module_executor = nullptr;

template <class Def>
Def with_executor(Def def) {
  def.executor = module_executor;
  return def;
}

}  // namespace retick::abi
