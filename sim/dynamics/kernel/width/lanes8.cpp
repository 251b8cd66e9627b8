// Eight lanes on any CPU.
#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/dynamics/kernel/soft_step.hpp"

namespace retick::detail {
namespace {
struct Unit;
}  // namespace

constinit const Kernel kPortableKernel8 = SoftStep<Lanes<8, Unit>>::kernel();

}  // namespace retick::detail
