#include "sim/world/survey.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/internals.hpp"

namespace retick::detail {

void survey_bodies(const World& world, std::vector<SurveyedBody>& out) {
  Tables& tables = WorldInternals::engine(world).tables;
  tables.bodies.hash();
  tables.motions.hash();
  tables.shapes.hash();
  out.clear();
  tables.bodies.for_each([&](Slot body) {
    out.push_back(
        {tables.body_id(body), tables.bodies.last_hash(body), tables.motions.last_hash(body)});
  });
  sort_nearly_sorted(out, [](const SurveyedBody& body) { return body.id; });
  // Shapes mostly lie in the order of their bodies.
  auto owner = out.begin();
  tables.shapes.for_each([&](Slot shape) {
    const BodyId body = tables.shape_id(shape).body;
    if (owner == out.end() || owner->id != body) {
      owner = std::ranges::lower_bound(out, body, {}, &SurveyedBody::id);
    }
    (owner++)->build += tables.shapes.last_hash(shape);
  });
}

}  // namespace retick::detail
