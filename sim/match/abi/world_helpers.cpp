#include "sim/match/abi/world_helpers.hpp"

#include <string>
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

std::vector<WorldEvent> events_of(const World& world, std::uint32_t types) {
  std::vector<WorldEvent> events;
  world.events(events);
  std::erase_if(events, [&](const WorldEvent& event) {
    return (types >> static_cast<unsigned>(event.type) & 1U) == 0;
  });
  return events;
}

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

Result<std::vector<double>> cast_flat_rays(const World& world, std::span<const double> rays,
                                           const QueryFilter& filter) {
  constexpr std::size_t kRayLength = 7;
  constexpr std::size_t kHitLength = 11;
  if (rays.size() % kRayLength != 0) {
    return Error{ErrorCode::InvalidArgument,
                 "rays has " + std::to_string(rays.size()) + " numbers; a ray takes 7"};
  }
  std::vector<Ray> list;
  list.reserve(rays.size() / kRayLength);
  for (const double* n = rays.data(); n != rays.data() + rays.size(); n += kRayLength) {
    list.push_back(
        {{n[0], n[1], n[2]}, to_vec3({n[3], n[4], n[5]}), static_cast<float>(n[6]), filter});
  }
  std::vector<QueryHit> hits;
  RETICK_TRY(world.cast_rays(list, hits));
  std::vector<double> numbers(kHitLength * hits.size());
  double* out = numbers.data();
  for (const QueryHit& hit : hits) {
    *out++ = static_cast<double>(hit.shape.body.value);
    *out++ = hit.shape.index;
    *out++ = hit.distance;
    for (const Position& v : {hit.point, to_position(hit.normal)}) {
      *out++ = v.x;
      *out++ = v.y;
      *out++ = v.z;
    }
    *out++ = hit.triangle;
    *out++ = hit.material;
  }
  return numbers;
}

std::unique_ptr<StageObserver> make_stage_observer(std::function<Status(const Stage&)> finished) {
  return std::make_unique<CallbackObserver>(std::move(finished));
}

}  // namespace retick::abi
