// The records behind World::events.
#pragma once

#include <array>
#include <cstdint>

#include "sim/state/record.hpp"

namespace retick::detail {

/// Keyed by (shape, other shape, type + 256 * joint), and erased when the next step begins.
struct EventRecord {
  Position point;
  Vec3 normal;
  float impulse = 0;
  float speed = 0;
  std::uint32_t material = 0;
};

template <>
struct Record<EventRecord> {
  using Type = EventRecord;
  static constexpr const char* kName = "$event";
  static constexpr std::array kFields{RETICK_FIELD(point), RETICK_FIELD(normal),
                                      RETICK_FIELD(impulse), RETICK_FIELD(speed),
                                      RETICK_FIELD(material)};
};

enum class TouchKind : std::uint32_t { Contact = 0, InLower = 1, InHigher = 2 };

/// A begin or an enter whose end or exit is still owed. Keyed like a contact. It outlives its
/// shapes until the next step has reported that.
struct TouchRecord {
  Position point;
  Vec3 normal;
  TouchKind kind = TouchKind::Contact;  ///< For a sensor, which of the two shapes it is.
};

template <>
struct Record<TouchRecord> {
  using Type = TouchRecord;
  static constexpr const char* kName = "$touch";
  static constexpr std::array kFields{RETICK_FIELD(point), RETICK_FIELD(normal),
                                      RETICK_FIELD(kind)};
};

// The solve phase leaves these two on the rows of its own bodies and contacts, so that a rollback
// copies them with their islands. The same step turns them into events.

struct HitNote : EventRecord {};

template <>
struct Record<HitNote> : Record<EventRecord> {
  static constexpr const char* kName = "$hit";
};

struct MoveNote {
  std::uint64_t slept = 0;
};

template <>
struct Record<MoveNote> {
  using Type = MoveNote;
  static constexpr const char* kName = "$move";
  static constexpr std::array kFields{RETICK_FIELD(slept)};
};

}  // namespace retick::detail
