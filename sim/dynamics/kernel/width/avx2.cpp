// Eight lanes, compiled for AVX2.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kAvx2Kernel = SoftStep<Lanes<8, Unit>>::kernel();

}  // namespace retick::detail
