// SipHash (Aumasson and Bernstein, "SipHash: a fast short-input PRF", 2012) of one word. Room is
// built into the wasm module too, where a cryptography library would outweigh it.
#include "server/room/token.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "protocol/messages.hpp"

namespace retick::detail {
namespace {

using SipState = std::array<std::uint64_t, 4>;

void sip_rounds(SipState& v, int rounds) {
  const auto mix = [&](int sum, int other, int bits) {
    v[sum] += v[other];
    v[other] = std::rotl(v[other], bits) ^ v[sum];
  };
  for (; rounds > 0; --rounds) {
    mix(0, 1, 13);
    mix(2, 3, 16);
    v[0] = std::rotl(v[0], 32);
    mix(2, 1, 17);
    mix(0, 3, 21);
    v[2] = std::rotl(v[2], 32);
  }
}

std::uint64_t sip_hash(const RoomSecret& secret, std::uint64_t word) {
  const auto [k0, k1] = std::bit_cast<std::array<std::uint64_t, 2>>(secret);
  SipState v{k0 ^ 0x736f6d6570736575U, k1 ^ 0x646f72616e646f6dU, k0 ^ 0x6c7967656e657261U,
             k1 ^ 0x7465646279746573U};
  constexpr std::uint64_t kLength = std::uint64_t{sizeof(word)} << 56U;
  for (const std::uint64_t block : {word, kLength}) {
    v[3] ^= block;
    sip_rounds(v, 2);
    v[0] ^= block;
  }
  v[2] ^= 0xffU;
  sip_rounds(v, 4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

}  // namespace

Bytes make_token(const RoomSecret& secret, std::uint64_t serial) {
  const std::array words{sip_hash(secret, 2 * serial), sip_hash(secret, 2 * serial + 1)};
  static_assert(sizeof(words) == protocol::kTokenBytes);
  Bytes token(sizeof(words));
  std::memcpy(token.data(), words.data(), sizeof(words));
  return token;
}

bool same_token(ByteView left, ByteView right) {
  if (left.size() != right.size()) {
    return false;
  }
  unsigned difference = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    difference |= left[i] ^ right[i];
  }
  return difference == 0;
}

}  // namespace retick::detail
