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

std::uint64_t component_hash(const World& world, ComponentId component) {
  return WorldInternals::engine(world).components[static_cast<std::size_t>(component)]->hash();
}

void survey_component(const World& world, ComponentId component, std::vector<SurveyedValue>& out) {
  Table& table = *WorldInternals::engine(world).components[static_cast<std::size_t>(component)];
  table.hash();
  out.clear();
  table.for_each(
      [&](Slot slot) { out.push_back({table.rows().key(slot)[0], table.last_hash(slot)}); });
  sort_nearly_sorted(out, [](const SurveyedValue& value) { return value.key; });
}

}  // namespace retick::detail
