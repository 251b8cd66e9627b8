// Sixteen lanes, compiled for AVX-512.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kAvx512Kernel = SoftStep<Lanes<16, Unit>>::kernel();

}  // namespace retick::detail
