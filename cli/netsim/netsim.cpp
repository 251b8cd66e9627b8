// One run: the clock, and who comes and goes.
#include "cli/netsim/netsim.hpp"

#include <algorithm>
#include <limits>
#include <list>

#include "cli/netsim/peer.hpp"
#include "protocol/zlib.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace retick::netsim {
namespace {

std::size_t heap_in_use() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}

class Run {
 public:
  explicit Run(const RunDef& def)
      : stage_(def), calm_at_(def.length), crowd_(stage_.dice.pick({2U, 2U, 3U, 4U})) {}

  Outcome play() {
    constexpr Duration kSettling = std::chrono::seconds(30);
    while (stage_.outcome.failure.empty()) {
      step();
      if (stage_.now > calm_at_ && std::ranges::all_of(peers_, &Peer::settled)) {
        break;
      }
      if (stage_.now > calm_at_ + kSettling) {
        stage_.fail("a peer is still out of step, or has commands that were never applied");
      }
    }
    for (Peer& peer : peers_) {
      if (!peer.has_left()) {
        peer.leave(true);
      }
    }
    stage_.outcome.simulated = stage_.now;
    return std::move(stage_.outcome);
  }

 private:
  void step() {
    Room& room = stage_.room;
    Time next = std::min({room.next_tick_at(), crowd_changes_at_, deflated_at_});
    Peer* first = nullptr;
    for (Peer& peer : peers_) {
      if (const Time at = peer.next_at(); at < next) {
        next = at;
        first = &peer;
      }
    }
    stage_.now = next;
    if (first != nullptr) {
      first->act();
    } else if (next == deflated_at_) {
      deflated_at_ = kNever;
      room.deflated(deflate_bytes(snapshot_), next);
    } else if (next == crowd_changes_at_) {
      change_crowd();
    } else {
      room.advance_to(next);
      watch_room();
    }
    serve_room();
  }

  void serve_room() {
    if (std::optional<Bytes> snapshot = stage_.room.take_snapshot()) {
      snapshot_ = std::move(*snapshot);
      deflated_at_ = stage_.now + stage_.dice.between({}, std::chrono::milliseconds(50));
    }
    for (Outgoing& outgoing : stage_.room.take_outgoing()) {
      std::ignore = std::ranges::any_of(peers_, [&](Peer& peer) { return peer.take(outgoing); });
    }
  }

  void watch_room() {
    const Room& room = stage_.room;
    if (room.close_reason()) {
      stage_.fail("the room closed: " + room.close_reason()->reason);
    }
    if (room.match().tick() % stage_.tick_rate != 0) {
      return;
    }
    if (room.info().unsent_bytes > Limits{}.unsent_bytes) {
      stage_.fail("the room holds more for one client than its limit");
    }
    // The least of each hour, because the crowd, and so the memory, comes and goes.
    least_heap_ = std::min(least_heap_, calm_at_ >= std::chrono::hours(1) ? heap_in_use() : 0);
    if (room.match().tick() % (3600 * stage_.tick_rate) == 0) {
      stage_.outcome.heap_bytes.push_back(
          std::exchange(least_heap_, std::numeric_limits<std::size_t>::max()));
    }
  }

  void change_crowd() {
    using namespace std::chrono_literals;
    Dice& dice = stage_.dice;
    peers_.remove_if([&](const Peer& peer) {
      if (peer.forgotten()) {
        stage_.speakers.erase(peer.number());
        std::erase_if(stage_.owners,
                      [&](const auto& owner) { return owner.second == peer.number(); });
      }
      return peer.forgotten();
    });
    std::vector<Peer*> present;
    std::size_t seats_taken = 0;  // One who has left may hold a seat until forgotten.
    for (Peer& peer : peers_) {
      seats_taken += peer.spectator() ? 0 : 1;
      if (!peer.has_left()) {
        present.push_back(&peer);
      }
    }
    if (present.size() >= crowd_) {
      present[dice.bits() % present.size()]->leave(dice.chance(0.7));
    } else {
      peers_.emplace_back(stage_, ++peers_made_, dice.chance(0.15) || seats_taken >= kMaxPlayers,
                          calm_at_);
    }
    const Time next =
        stage_.now + (present.size() + 1 == crowd_ ? dice.between(5s, 40s) : dice.between(0s, 3s));
    crowd_changes_at_ = next < calm_at_ - 5s ? next : kNever;
  }

  Stage stage_;
  Time calm_at_;
  std::size_t crowd_;
  std::list<Peer> peers_;
  std::uint32_t peers_made_ = 0;
  Time crowd_changes_at_{};
  Bytes snapshot_;
  Time deflated_at_ = kNever;
  std::size_t least_heap_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

Outcome run(const RunDef& def) { return Run(def).play(); }

}  // namespace retick::netsim
