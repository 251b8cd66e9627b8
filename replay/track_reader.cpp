// Reads the track. docs/replay-format.md describes it byte for byte.
#include "replay/track_reader.hpp"

#include <algorithm>
#include <map>

#include "replay/track_pose.hpp"

namespace retick::replay {
namespace {

void read_keyed_list(Reader& in, const auto& read_item) {
  std::uint64_t key = 0;
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    key += in.varint();
    read_item(key);
  }
}

void set_pose(TrackMove& move, const RoundedPose& pose, const PoseSteps& steps) {
  const auto metres = [&](std::size_t i) { return static_cast<double>(pose[i]) / steps.position; };
  const auto part = [&](std::size_t i) {
    return static_cast<float>(clamp(static_cast<double>(pose[i]) / steps.rotation, -1.0, 1.0));
  };
  const Quat q{part(3), part(4), part(5), part(6)};
  move.position = {metres(0), metres(1), metres(2)};
  move.rotation = dot(q, q) > 0 ? normalized(q) : Quat{};
}

class MomentReader {
 public:
  MomentReader(const ReplayHeader& header, const Blocks& blocks)
      : header_(&header), blocks_(&blocks) {}

  Moment read(Reader& in, Tick tick) {
    Moment moment{tick};
    ++moment_;
    read_keyed_list(in, [&](std::uint64_t id) {
      guesses_.erase(id);
      moment.removed.push_back({id});
    });
    read_keyed_list(in, [&](std::uint64_t id) {
      moment.described.push_back(read_body(in, {id}, *blocks_));
      guesses_[id] = {PoseSteps::of(moment.described.back().type)};
    });
    read_moves(in, moment.moved);
    read_keyed_list(in,
                    [&](std::uint64_t component) { read_values(in, component, moment.values); });
    return moment;
  }

 private:
  void read_moves(Reader& in, std::vector<TrackMove>& moves) {
    read_keyed_list(in, [&](std::uint64_t id) {
      if (guesses_.contains(id)) {
        moves.push_back({{id}});
      } else {
        in.fail();
      }
    });
    std::vector<RoundedPose> poses(moves.size());
    for (std::size_t i = 0; i < kPoseNumbers; ++i) {
      for (RoundedPose& miss : poses) {
        miss[i] = std::clamp(in.signed_varint(), -4 * kMostSteps, 4 * kMostSteps);
      }
    }
    for (std::size_t n = 0; n < moves.size(); ++n) {
      PoseGuess& guess = guesses_[moves[n].body.value];
      RoundedPose& pose = poses[n];
      // Hardly any force changes a body's step by a metre from one moment to the next.
      const auto metre = static_cast<std::int64_t>(guess.steps.position);
      moves[n].jumped = guess.moment == 0;
      for (std::size_t i = 0; i < kPoseNumbers; ++i) {
        moves[n].jumped |= i < 3 && (pose[i] > metre || pose[i] < -metre);
        pose[i] = std::clamp(pose[i] + guess.at(moment_, i), -kMostSteps, kMostSteps);
      }
      guess.moved(moment_, pose);
      set_pose(moves[n], pose, guess.steps);
    }
  }

  void read_values(Reader& in, std::uint64_t component, std::vector<TrackValue>& values) const {
    if (component >= header_->components.size()) {
      in.fail();
      return;
    }
    const auto place = static_cast<std::uint32_t>(component);
    const Layout& layout = header_->components[place].layout;
    read_keyed_list(in, [&](std::uint64_t key) { values.push_back({place, key}); });
    read_keyed_list(in, [&](std::uint64_t key) {
      const ByteView value = in.raw(layout.size());
      if (layout.check(value)) {
        values.push_back({place, key, Bytes(value.begin(), value.end())});
      } else {
        in.fail();
      }
    });
  }

  const ReplayHeader* header_;
  const Blocks* blocks_;
  std::uint32_t moment_ = 0;
  std::map<std::uint64_t, PoseGuess> guesses_;
};

}  // namespace

Result<std::vector<Moment>> read_track(const Span& span, const ReplayHeader& header,
                                       const Blocks& blocks) {
  MomentReader reader(header, blocks);
  Reader in(span.picture);
  std::vector<Moment> moments;
  moments.push_back(reader.read(in, span.first));
  for (const Chunk& chunk : span.chunks) {
    if (chunk.type != ChunkType::Track || in.failed()) {
      continue;
    }
    for (in = Reader(chunk.payload); !in.at_end();) {
      const std::uint64_t tick = chunk.tick + in.varint();
      if (tick <= moments.back().tick || tick > span.last()) {
        in.fail();
      }
      moments.push_back(reader.read(in, static_cast<Tick>(tick)));
    }
  }
  if (in.failed()) {
    return Error{ErrorCode::Damaged, "the track from tick " + grouped(span.first) + " is damaged"};
  }
  return moments;
}

}  // namespace retick::replay
