// Writes and reads the track. docs/replays.md describes it byte for byte.
#include "replay/track.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "replay/binary.hpp"

namespace retick::replay {
namespace {

constexpr double kPositionSteps = 1024;
constexpr double kRotationSteps = 2048;

enum class ShapeKind : std::uint8_t { Sphere = 1, Capsule = 2, Box = 3, Cylinder = 4, Block = 5 };

std::int64_t rounded(double value, double steps) {
  constexpr double kMost = 0x1p52;  // Whole numbers up to here survive the reader's doubles.
  return static_cast<std::int64_t>(std::floor(std::clamp(value * steps, -kMost, kMost) + 0.5));
}

RoundedPose rounded(const Position& p, const Quat& q) {
  return {rounded(p.x, kPositionSteps), rounded(p.y, kPositionSteps), rounded(p.z, kPositionSteps),
          rounded(q.x, kRotationSteps), rounded(q.y, kRotationSteps), rounded(q.z, kRotationSteps),
          rounded(q.w, kRotationSteps)};
}

/// A list whose length is known only at its end. Its ids are written as steps from the one before.
class IdList {
 public:
  Writer add(BodyId id) {
    Writer out(bytes_);
    out.varint(id.value - std::exchange(last_, id).value);
    ++count_;
    return out;
  }

  void write_to(Writer& out) const {
    out.varint(count_);
    out.raw(bytes_);
  }

 private:
  Bytes bytes_;
  BodyId last_;
  std::size_t count_ = 0;
};

void read_id_list(Reader& in, const auto& read_item) {
  BodyId id;
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    id.value += in.varint();
    read_item(id);
  }
}

void write_floats(Writer& out, std::initializer_list<float> values) {
  for (const float value : values) {
    out.fixed(value);
  }
}

// A kind is followed by the length of its measures, so that a reader can skip an unknown one.
void write_geometry(Writer& out, ShapeKind kind, std::initializer_list<float> measures) {
  out.fixed(kind);
  out.varint(measures.size() * sizeof(float));
  write_floats(out, measures);
}

void write_geometry(Writer& out, std::monostate /*none*/) { write_geometry(out, ShapeKind{}, {}); }

void write_geometry(Writer& out, const Sphere& sphere) {
  write_geometry(out, ShapeKind::Sphere, {sphere.radius});
}

void write_geometry(Writer& out, const Capsule& capsule) {
  write_geometry(out, ShapeKind::Capsule, {capsule.radius, capsule.half_height});
}

void write_geometry(Writer& out, const Box& box) {
  write_geometry(out, ShapeKind::Box, {box.half_extents.x, box.half_extents.y, box.half_extents.z});
}

void write_geometry(Writer& out, const Cylinder& cylinder) {
  write_geometry(out, ShapeKind::Cylinder, {cylinder.radius, cylinder.half_height});
}

/// A block is named by its hash, and `written` holds those whose bytes the track has already.
void write_block(Writer& out, const GeometryBlock& block, std::set<std::uint64_t>& written) {
  const bool first = written.insert(block.hash()).second;
  const ByteView bytes = first ? block.bytes() : ByteView{};
  out.fixed(ShapeKind::Block);
  out.varint(sizeof(std::uint64_t) + bytes.size());
  out.fixed(block.hash());
  out.raw(bytes);
}

void describe(Writer out, const World& world, BodyType type, const std::vector<ShapeId>& shapes,
              std::set<std::uint64_t>& written) {
  out.fixed(type);
  out.varint(shapes.size());
  for (const ShapeId id : shapes) {
    const ShapeDef def = *world.shape(id);
    std::visit(
        [&]<class Shape>(const Shape& shape) {
          if constexpr (std::is_base_of_v<GeometryBlock, Shape>) {
            write_block(out, shape, written);
          } else {
            write_geometry(out, shape);
          }
        },
        def.shape);
    const Quat& q = def.rotation;
    write_floats(out, {def.position.x, def.position.y, def.position.z, q.x, q.y, q.z, q.w});
  }
}

Vec3 read_vec3(Reader& in) { return {in.fixed<float>(), in.fixed<float>(), in.fixed<float>()}; }

void read_shape(Reader& in, TrackBlocks& blocks, TrackShape& out) {
  const auto kind = in.fixed<ShapeKind>();
  const ByteView bytes = in.raw(in.count());
  Reader measures(bytes);
  if (kind == ShapeKind::Sphere) {
    out.shape = Sphere{measures.fixed<float>()};
  } else if (kind == ShapeKind::Capsule) {
    out.shape = Capsule{measures.fixed<float>(), measures.fixed<float>()};
  } else if (kind == ShapeKind::Box) {
    out.shape = Box{read_vec3(measures)};
  } else if (kind == ShapeKind::Cylinder) {
    out.shape = Cylinder{measures.fixed<float>(), measures.fixed<float>()};
  } else if (kind == ShapeKind::Block) {
    Geometry& block = blocks[measures.fixed<std::uint64_t>()];
    if (bytes.size() > sizeof(std::uint64_t)) {
      if (const Result<Geometry> loaded =
              geometry_from_bytes(bytes.subspan(sizeof(std::uint64_t)))) {
        block = *loaded;
      } else {
        in.fail();
      }
    }
    out.shape = block;
  }
  out.position = read_vec3(in);
  out.rotation = {in.fixed<float>(), in.fixed<float>(), in.fixed<float>(), in.fixed<float>()};
}

TrackBody read_description(Reader& in, TrackBlocks& blocks) {
  TrackBody body{.type = in.fixed<BodyType>(), .rotation = {0, 0, 0, 0}};
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    read_shape(in, blocks, body.shapes.emplace_back());
  }
  return body;
}

// The steps are powers of two, so these sums are exact and never drift.
void read_move(Reader& in, TrackBody& body) {
  for (double* value : {&body.position.x, &body.position.y, &body.position.z}) {
    *value += static_cast<double>(in.signed_varint()) / kPositionSteps;
  }
  for (float* value : {&body.rotation.x, &body.rotation.y, &body.rotation.z, &body.rotation.w}) {
    *value += static_cast<float>(static_cast<double>(in.signed_varint()) / kRotationSteps);
  }
}

void read_bodies(Reader& in, TrackBlocks& blocks, std::map<BodyId, TrackBody>& bodies) {
  read_id_list(in, [&](BodyId id) { bodies.erase(id); });
  read_id_list(in, [&](BodyId id) { bodies[id] = read_description(in, blocks); });
  read_id_list(in, [&](BodyId id) {
    if (const auto body = bodies.find(id); body != bodies.end()) {
      read_move(in, body->second);
    } else {
      in.fail();
    }
  });
}

}  // namespace

void TrackWriter::restart() {
  known_.clear();
  restarted_ = true;
}

void TrackWriter::record(const Match& match, bool poses) {
  match.events(events_);
  if (!poses && events_.empty()) {
    return;
  }
  Writer out(chunk_.payload);
  if (empty()) {
    chunk_.tick = match.tick();
    out.fixed(std::exchange(restarted_, false));
  }
  out.varint(match.tick() - chunk_.tick);
  out.fixed(poses);
  if (poses) {
    write_bodies(match.world());
  }
  out.varint(events_.size());
  for (const Event& event : events_) {
    out.fixed(event.type);
    out.varint(event.subject);
    out.bytes(event.value);
  }
}

// Looks at every body, because the rules can move one that is static or asleep.
void TrackWriter::write_bodies(const World& world) {
  IdList removed;
  IdList described;
  IdList moved;
  detail::survey_bodies(world, survey_);
  std::swap(before_, known_);
  known_.clear();
  auto old = before_.begin();
  for (const detail::SurveyedBody& seen : survey_) {
    const BodyId id = seen.id;
    for (; old != before_.end() && old->seen.id < id; ++old) {
      removed.add(old->seen.id);
    }
    const bool is_new = old == before_.end() || old->seen.id != id;
    Known& body = known_.emplace_back(is_new ? Known{} : *old++);
    const bool rebuilt = is_new || body.seen.build != seen.build;
    if (!rebuilt && body.seen.motion == seen.motion) {
      continue;
    }
    body.seen = seen;
    const BodyState state = *world.body(id);
    if (rebuilt) {
      body.pose = {};
      world.shapes(id, shapes_).expect();
      describe(described.add(id), world, state.type, shapes_, blocks_);
    }
    if (const RoundedPose pose = rounded(state.position, state.rotation); pose != body.pose) {
      Writer out = moved.add(id);
      for (std::size_t i = 0; i < pose.size(); ++i) {
        out.signed_varint(pose[i] - body.pose[i]);
      }
      body.pose = pose;
    }
  }
  for (; old != before_.end(); ++old) {
    removed.add(old->seen.id);
  }
  Writer out(chunk_.payload);
  for (const IdList* list : {&removed, &described, &moved}) {
    list->write_to(out);
  }
}

Chunk TrackWriter::take_chunk() {
  chunk_.type = ChunkType::Track;
  return std::exchange(chunk_, {});
}

Status TrackReader::play(const Chunk& chunk, const std::function<void(const TrackMoment&)>& show) {
  Reader in(chunk.payload);
  if (in.fixed<std::uint8_t>() != 0) {
    moment_.bodies.clear();
  }
  while (!in.at_end()) {
    moment_.tick = static_cast<Tick>(chunk.tick + in.varint());
    moment_.has_poses = in.fixed<std::uint8_t>() != 0;
    if (moment_.has_poses) {
      read_bodies(in, blocks_, moment_.bodies);
    }
    moment_.events.clear();
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
      moment_.events.push_back({in.fixed<EventId>(), in.varint(), in.bytes()});
    }
    if (!in.failed()) {
      show(moment_);
    }
  }
  if (in.failed()) {
    return Error{ErrorCode::Damaged, "the track from tick " + grouped(chunk.tick) + " is damaged"};
  }
  return {};
}

}  // namespace retick::replay
