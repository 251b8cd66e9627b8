// Four lanes: SIMD128, SSE2 or NEON, which every target has.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kKernel4 = SoftStep<Lanes<4, Unit>>::kernel();

}  // namespace retick::detail
