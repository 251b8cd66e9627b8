#include "sim/dynamics/kernel/kernels.hpp"

#include "sim/math/vector_support.hpp"

namespace retick::detail {

const Kernel* native_kernel(std::uint32_t lanes) {
#ifdef RETICK_AVX_KERNELS
  if (lanes == 8 && __builtin_cpu_supports("avx2")) {
    return &kAvx2Kernel;
  }
  if (lanes == 16 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    return &kAvx512Kernel;
  }
#endif
  return lanes <= 4 ? portable_kernel(lanes) : nullptr;
}

const Kernel* portable_kernel(std::uint32_t lanes) {
  switch (lanes) {
    case 1:
      return &kScalarKernel;
#ifdef RETICK_VECTORS
    case 4:
      return &kKernel4;
#endif
#ifdef RETICK_WIDE_KERNELS
    case 8:
      return &kPortableKernel8;
    case 16:
      return &kPortableKernel16;
#endif
    default:
      return nullptr;
  }
}

}  // namespace retick::detail
