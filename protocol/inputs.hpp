// What a room and a client must do alike with inputs, so that a right guess equals the frame.
#pragma once

#include <algorithm>
#include <cstddef>

#include "sim/match/frame.hpp"
#include "sim/state/layout.hpp"

namespace retick::protocol {

/// Presses in `input` every button that is down in `other`.
inline void merge_buttons(const Layout& layout, Bytes& input, ByteView other) {
  for (std::size_t field = 0; field < layout.fields().size(); ++field) {
    if (layout.fields()[field].type == FieldType::Button) {
      for (std::uint32_t at = layout.offset(field); at < layout.offset(field + 1); ++at) {
        input[at] |= other[at];
      }
    }
  }
}

/// Sets one slot of a frame, and leaves out the neutral slots at the end.
inline void put_input(Frame& frame, PlayerId player, ByteView input) {
  if (input.empty()) {
    return;
  }
  Bytes& inputs = frame.inputs;
  const std::size_t start = index_of(player) * input.size();
  inputs.resize(std::max(inputs.size(), start + input.size()));
  std::ranges::copy(input, inputs.data() + start);
  std::size_t used = inputs.size();
  while (used > 0 && inputs[used - 1] == 0) {
    --used;
  }
  inputs.resize((used + input.size() - 1) / input.size() * input.size());
}

}  // namespace retick::protocol
