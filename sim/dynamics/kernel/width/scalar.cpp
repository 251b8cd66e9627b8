// The reference kernel, on plain floats.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kScalarKernel = SoftStep<Lanes<1, Unit>>::kernel();

}  // namespace retick::detail
