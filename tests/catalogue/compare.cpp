// Compares snapshots through diff_snapshots, and single bodies through the public API.
#include "tests/catalogue/compare.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "tests/catalogue/dice.hpp"

namespace retick::catalogue {
namespace {

/// A double holds every float and every id exactly.
struct Reading {
  const char* field;
  double value;
};

std::uint64_t bits_of(const Reading& reading) {
  return std::bit_cast<std::uint64_t>(reading.value);
}

std::vector<Reading> read_body(const World& world, BodyId id) {
  std::vector<Reading> out{{"existence", world.contains(id) ? 1.0 : 0.0}};
  if (!world.contains(id)) {
    return out;
  }
  const auto vector = [&out](const char* field, const auto& v) {
    out.insert(out.end(), {{field, v.x}, {field, v.y}, {field, v.z}});
  };
  const BodyState state = *world.body(id);
  vector("position", state.position);
  vector("rotation", state.rotation);
  out.push_back({"rotation", state.rotation.w});
  vector("velocity", state.velocity);
  vector("angular velocity", state.angular_velocity);
  out.push_back({"awake", state.awake ? 1.0 : 0.0});
  std::vector<Contact> contacts;
  world.contacts(id, contacts).expect();
  out.push_back({"number of contacts", static_cast<double>(contacts.size())});
  for (const Contact& contact : contacts) {
    out.push_back({"contact's body", static_cast<double>(contact.other.body.value)});
    vector("contact's point", contact.point);
    vector("contact's normal", contact.normal);
    out.push_back({"contact's separation", contact.separation});
    out.push_back({"contact's impulse", contact.impulse});
  }
  return out;
}

std::string text(double value) {
  std::array<char, 32> buffer{};
  (void)std::snprintf(buffer.data(), buffer.size(), "%.17g", value);
  return buffer.data();
}

}  // namespace

Failure within(const std::string& circumstances, Failure failure) {
  return failure ? Failure(circumstances + ": " + *failure) : failure;
}

Failure compare_snapshots(ByteView expected, ByteView actual) {
  if (std::ranges::equal(expected, actual)) {
    return {};
  }
  const Result<std::optional<Difference>> result = diff_snapshots(expected, actual);
  if (!result) {
    return "a snapshot cannot be read: " + result.error().message;
  }
  const std::optional<Difference>& difference = *result;
  if (!difference) {
    return "the same records are saved as different bytes";
  }
  const std::string field = difference->field.empty() ? "" : ", field " + difference->field;
  return "record " + difference->record + " " + difference->key + field + ": expected " +
         difference->left + ", got " + difference->right;
}

Failure compare_worlds(const World& expected, const World& actual) {
  if (expected.hash() == actual.hash()) {
    std::array<std::vector<WorldEvent>, 2> events;
    expected.events(events[0]);
    actual.events(events[1]);
    return events[0] == events[1] ? Failure{} : "the hashes agree but the world's events do not";
  }
  return compare_snapshots(expected.save(), actual.save())
      .value_or("the snapshots agree but the hashes do not");
}

Failure compare_body(const World& expected, const World& actual, BodyId body) {
  const std::vector<Reading> left = read_body(expected, body);
  const std::vector<Reading> right = read_body(actual, body);
  const auto [a, b] = std::ranges::mismatch(left, right, {}, bits_of, bits_of);
  // Lists of different lengths have already differed in existence or in the number of contacts.
  if (a == left.end()) {
    return {};
  }
  return "body " + std::to_string(static_cast<unsigned>(body.spawner())) + ":" +
         std::to_string(body.serial()) + ", " + a->field + ": expected " + text(a->value) +
         ", got " + text(b->value);
}

std::string hex(std::uint64_t value) {
  std::array<char, 17> buffer{};
  (void)std::snprintf(buffer.data(), buffer.size(), "%016" PRIx64, value);
  return buffer.data();
}

std::uint64_t fold(std::uint64_t digest, std::uint64_t value) {
  return Dice(digest ^ value).bits();
}

}  // namespace retick::catalogue
