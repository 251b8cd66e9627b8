#include "sim/base/team.hpp"

#include <algorithm>

namespace retick::detail {

std::uint32_t Team::parts(std::size_t count, std::size_t grain, std::uint32_t per_thread) const {
  if (threads_ == 1) {
    return 1;
  }
  const auto worthwhile = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(count / (eager_ ? 1 : grain), 1, std::size_t{threads_} * per_thread));
  return worthwhile > threads_ ? worthwhile - worthwhile % threads_ : worthwhile;
}

void Team::run_parts(std::uint32_t parts, const void* context,
                     void (*call)(const void*, Share)) const {
  if (parts <= 1 || threads_ == 1) {
    for (std::uint32_t index = 0; index < parts; ++index) {
      call(context, {index, parts, 0});
    }
    return;
  }
  const auto work = [=](std::uint32_t index, std::uint32_t thread) {
    call(context, {index, parts, thread});
  };
  executor_->run(parts, {[](const void* job, std::uint32_t index, std::uint32_t thread) {
                           (*static_cast<decltype(&work)>(job))(index, thread);
                         },
                         &work});
}

}  // namespace retick::detail
