// The two kinds of bot: one that predicts with the real Client, and one that simulates nothing.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <tuple>
#include <utility>

#include "cli/game.hpp"
#include "client-wasm/client/client.hpp"
#include "client-wasm/client/light_client.hpp"
#include "protocol/zlib.hpp"

namespace retick::cli {

struct FullPlayer {
  Status press() {
    std::ignore = client.take_events();
    const std::optional<PlayerId> player = client.player();
    if (!player) {
      return {};
    }
    const Result<Bytes> input = game->bot(client.match(), *player, seed);
    return input ? client.set_input(*input) : input.error();
  }

  void inflate() {
    if (const std::optional<Deflated> snapshot = client.take_deflated()) {
      client.inflated(inflate_bytes(*snapshot));
    }
  }

  Client client;
  const Game* game;
  std::uint64_t seed;
};

/// Its axes swing about and change in every tick, as sticks do, and its buttons come and go.
struct LightPlayer {
  Status press() {
    Bytes input(layout->size());
    // Within one spell, each element draws the same number at every tick.
    const Tick tick = client.tick() + static_cast<Tick>(seed * 17);
    std::minstd_rand spell(static_cast<std::uint32_t>(seed * 7919 + tick / 45 + 1));
    spell.discard(2);
    for (std::size_t field = 0; field < layout->fields().size(); ++field) {
      const FieldType type = layout->fields()[field].type;
      for (std::uint32_t at = layout->offset(field); at < layout->offset(field + 1); ++at) {
        const double phase = static_cast<double>(spell() % 1000) / 1000;
        if (type == FieldType::Axis) {
          input[at] = std::bit_cast<std::uint8_t>(
              static_cast<std::int8_t>(127 * effort * std::sin(6.3 * phase + tick * 0.02)));
        } else if (type == FieldType::Button) {
          input[at] = phase < 0.3 * effort * effort ? 1 : 0;
        }
      }
    }
    return client.set_input(input);
  }

  void inflate() {}

  LightClient client;
  const Layout* layout;
  std::uint64_t seed;
  double effort;  ///< From 0 to 1.
};

}  // namespace retick::cli
