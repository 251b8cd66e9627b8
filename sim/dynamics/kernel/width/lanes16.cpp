// Sixteen lanes on any CPU.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kPortableKernel16 = SoftStep<Lanes<16, Unit>>::kernel();

}  // namespace retick::detail
