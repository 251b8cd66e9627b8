// Says where two states differ, in the words that every check reports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/world/world.hpp"

namespace retick::catalogue {

/// What went wrong; nothing when a check holds.
using Failure = std::optional<std::string>;

/// Puts the circumstances in front of a failure, if there is one.
Failure within(const std::string& circumstances, Failure failure);

/// Names the first record and field that differ.
Failure compare_snapshots(ByteView expected, ByteView actual);
/// The same, and the hashes and the events must agree too.
Failure compare_worlds(const World& expected, const World& actual);

/// Compares every bit that the public API shows of one body: its state and its contacts.
Failure compare_body(const World& expected, const World& actual, BodyId body);

std::string hex(std::uint64_t value);

/// Folds `value` into a digest in which order matters.
std::uint64_t fold(std::uint64_t digest, std::uint64_t value);

}  // namespace retick::catalogue
