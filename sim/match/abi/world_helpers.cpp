#include "sim/match/abi/world_helpers.hpp"

#include <utility>

namespace retick::abi {
namespace {

class CallbackObserver final : public StageObserver {
 public:
  explicit CallbackObserver(std::function<Status(const Stage&)> callback)
      : callback_(std::move(callback)) {}

  // An observer cannot stop a step halfway, so its failure is its own business.
  void finished(Stage stage) override { (void)callback_(stage); }

 private:
  std::function<Status(const Stage&)> callback_;
};

}  // namespace

Result<std::vector<double>> gather_poses(const World& world, std::span<const BodyId> bodies) {
  std::vector<double> poses;
  poses.reserve(7 * bodies.size());
  for (const BodyId body : bodies) {
    const Result<BodyState> state = world.body(body);
    RETICK_TRY(state);
    const Position& p = state->position;
    const Quat& q = state->rotation;
    poses.insert(poses.end(), {p.x, p.y, p.z, q.x, q.y, q.z, q.w});
  }
  return poses;
}

std::unique_ptr<StageObserver> make_stage_observer(std::function<Status(const Stage&)> finished) {
  return std::make_unique<CallbackObserver>(std::move(finished));
}

}  // namespace retick::abi
