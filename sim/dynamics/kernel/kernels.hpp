// The kernels that this build has.
#pragma once

#include <cstdint>

#include "sim/dynamics/kernel/batch.hpp"

namespace retick::detail {

/// One translation unit each. Which exist depends on the target; use the functions below.
#ifdef __wasm__
[[gnu::weak]]  // A download leaves it out. A program that wants it links width/scalar.cpp.
#endif
extern const Kernel kScalarKernel;
extern const Kernel kKernel4;
extern const Kernel kPortableKernel8;
extern const Kernel kPortableKernel16;
extern const Kernel kAvx2Kernel;
extern const Kernel kAvx512Kernel;

/// What the 1-lane kernel makes of World::create's trial, for a build that lacks that kernel.
inline constexpr std::uint64_t kPlainTrialHash = 0x7eef4dae53191eda;
/// The same, worked out. A test holds the two together.
std::uint64_t plain_trial_hash();

/// The kernel on this CPU's own vectors of that width, or null.
const Kernel* native_kernel(std::uint32_t lanes);
/// The kernel of that width that runs on any CPU, or null.
const Kernel* portable_kernel(std::uint32_t lanes);

}  // namespace retick::detail
