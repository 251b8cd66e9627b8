// Records as text, for a person who is debugging. Not a public header.
#pragma once

#include <string>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::detail {

struct ShownField {
  std::string name;
  std::string value;
};

struct ShownRecord {
  std::string record;  ///< Its type, as in a Difference.
  std::string key;
  std::vector<ShownField> fields;
};

/// The body's own records, those of its shapes, joints, contacts and controllers, and the
/// components that are keyed by it or name it in a field. By type, then by key.
std::vector<ShownRecord> records_of(const World& world, BodyId body);

Result<Tick> tick_of_snapshot(ByteView snapshot);

}  // namespace retick::detail
