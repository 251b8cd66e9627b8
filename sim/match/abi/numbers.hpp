// One number of a component or an input at a time. Rules in a script read and write fields this way
// because, unlike whole values, it allocates nothing on either side.
#pragma once

#include <cstdint>

#include "sim/match/rules.hpp"

namespace retick::abi {

/// `offset` is in bytes and `type` is a FieldType's number. An axis is given as it is stored.
Result<double> component_number(const World& world, ComponentId component, std::uint64_t key,
                                std::uint16_t offset, std::uint8_t type);
/// The key must have a value already.
Status set_component_number(World& world, ComponentId component, std::uint64_t key,
                            std::uint16_t offset, std::uint8_t type, double number);
Result<double> input_number(const Turn& turn, PlayerId player, std::uint16_t offset,
                            std::uint8_t type);

}  // namespace retick::abi
