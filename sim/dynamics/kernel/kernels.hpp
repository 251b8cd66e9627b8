// The kernels that this build has.
#pragma once

#include <cstdint>

#include "sim/dynamics/kernel/batch.hpp"

namespace retick::detail {

/// One translation unit each. Which exist depends on the target; use the functions below.
extern const Kernel kScalarKernel;
extern const Kernel kKernel4;
extern const Kernel kPortableKernel8;
extern const Kernel kPortableKernel16;
extern const Kernel kAvx2Kernel;
extern const Kernel kAvx512Kernel;

/// The kernel on this CPU's own vectors of that width, or null.
const Kernel* native_kernel(std::uint32_t lanes);
/// The kernel of that width that runs on any CPU, or null.
const Kernel* portable_kernel(std::uint32_t lanes);

}  // namespace retick::detail
