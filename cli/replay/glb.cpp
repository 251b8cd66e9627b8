// A replay as a binary glTF 2.0 file: a node for each body, and one animation that moves them all.
// glTF cannot make or remove a node, so a body that is not there has a scale of zero.
#include <fmt/format.h>

#include <limits>
#include <map>

#include "cli/replay/exports.hpp"
#include "cli/replay/surfaces.hpp"
#include "replay/binary.hpp"
#include "sim/geometry/collider.hpp"

namespace retick::cli {
namespace {

using Json = nlohmann::ordered_json;

/// A body from when it is described until it is removed or described again.
struct Life {
  replay::TrackBody body;
  Tick born = 0;
  std::optional<Tick> died;
  std::vector<Tick> ticks;
  std::vector<Vec3> positions;
  std::vector<Quat> rotations;

  void add_key(Tick tick, Vec3 position, Quat rotation) {
    ticks.push_back(tick);
    positions.push_back(position);
    rotations.push_back(rotation);
  }
};

class Lives {
 public:
  void follow(const replay::Moment& moment) {
    for (const BodyId body : moment.removed) {
      end(body, moment.tick);
    }
    for (const replay::TrackBody& body : moment.described) {
      end(body.id, moment.tick);
      if (!body.parked) {
        living_[body.id] = all_.size();
        all_.push_back({body, moment.tick});
      }
    }
    for (const replay::TrackMove& move : moment.moved) {
      if (const auto place = living_.find(move.body); place != living_.end()) {
        Life& life = all_[place->second];
        // Without this key it would creep for as long as it has rested, or slide where it jumps.
        const Tick still_until = move.jumped ? moment.tick - 1 : last_tick_;
        if (!life.ticks.empty() && life.ticks.back() < still_until) {
          life.add_key(still_until, life.positions.back(), life.rotations.back());
        }
        life.add_key(moment.tick, to_vec3(move.position), move.rotation);
      }
    }
    last_tick_ = moment.tick;
  }

  [[nodiscard]] const std::vector<Life>& all() const { return all_; }

 private:
  void end(BodyId body, Tick tick) {
    if (const auto place = living_.extract(body)) {
      all_[place.mapped()].died = tick;
    }
  }

  std::vector<Life> all_;
  std::map<BodyId, std::size_t> living_;
  Tick last_tick_ = 0;
};

class Gltf {
 public:
  Gltf(const ReplayHeader& header, Tick first) : first_(first), tick_rate_(header.tick_rate) {
    json_ = {{"asset", {{"version", "2.0"}, {"generator", "Retick"}}},
             {"scene", 0},
             {"scenes", {{{"name", header.game}}}}};
    for (const auto& [name, colour] : {std::pair{"fixed", Json{0.24, 0.3, 0.39, 1}},
                                       std::pair{"dynamic", Json{0.69, 0.39, 0.13, 1}}}) {
      add("materials",
          {{"name", name},
           {"doubleSided", true},
           {"pbrMetallicRoughness", {{"baseColorFactor", colour}, {"metallicFactor", 0}}}});
    }
  }

  void add_life(const Life& life) {
    if (life.ticks.empty()) {
      return;
    }
    const BodyId id = life.body.id;
    Json node = placed(life.positions[0], life.rotations[0]);
    node["name"] = fmt::format("body {}:{}", static_cast<unsigned>(id.spawner()), id.serial());
    for (const replay::TrackShape& shape : life.body.shapes) {
      if (!shape.sensor && !std::holds_alternative<std::monostate>(shape.shape)) {
        Json child = placed(shape.position, shape.rotation);
        child["mesh"] = mesh_of(shape.shape, life.body.type);
        node["children"].push_back(add("nodes", child));
      }
    }
    if (life.born > first_) {
      node["scale"] = {0, 0, 0};
    }
    const std::size_t index = add("nodes", node);
    json_["scenes"][0]["nodes"].push_back(index);
    if (life.ticks.size() > 1) {
      const std::size_t times = add_times(life.ticks);
      animate(index, "translation", times, add_accessor(life.positions, "VEC3"), "LINEAR");
      animate(index, "rotation", times, add_accessor(life.rotations, "VEC4"), "LINEAR");
    }
    animate_presence(index, life);
  }

  void write(OutputFile& out) {
    constexpr std::size_t kHeadBytes = 12;
    constexpr std::size_t kChunkHeadBytes = 8;
    if (!buffer_.empty()) {
      add("buffers", {{"byteLength", buffer_.size()}});
    }
    std::string text = json_line(json_);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::uint64_t size = kHeadBytes + kChunkHeadBytes + text.size() +
                               (buffer_.empty() ? 0 : kChunkHeadBytes + buffer_.size());
    if (size > std::numeric_limits<std::uint32_t>::max()) {
      throw std::runtime_error(
          "a GLB file holds 4 GiB at most: export a part, with --from and --to");
    }
    const auto write_number = [&](std::uint64_t number) {
      Bytes bytes;
      replay::Writer(bytes).fixed(static_cast<std::uint32_t>(number));
      out.write(bytes);
    };
    out.write("glTF");
    write_number(2);
    write_number(size);
    write_number(text.size());
    out.write("JSON");
    out.write(text);
    if (!buffer_.empty()) {
      write_number(buffer_.size());
      out.write(std::string_view("BIN\0", 4));
      out.write(buffer_);
    }
  }

 private:
  static Json placed(const Vec3& p, const Quat& q) {
    return {{"translation", {p.x, p.y, p.z}}, {"rotation", {q.x, q.y, q.z, q.w}}};
  }

  std::size_t add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
  }

  /// Each item is made of floats.
  template <class Item>
  std::size_t add_accessor(const std::vector<Item>& items, const char* type,
                           Json accessor = Json::object(), Json view = Json::object()) {
    constexpr int kFloat = 5126;
    const ByteView bytes(reinterpret_cast<const std::uint8_t*>(items.data()),
                         items.size() * sizeof(Item));
    view.update({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    replay::Writer(buffer_).raw(bytes);
    accessor.update({{"bufferView", add("bufferViews", view)},
                     {"componentType", kFloat},
                     {"count", items.size()},
                     {"type", type}});
    return add("accessors", accessor);
  }

  std::size_t add_times(const std::vector<Tick>& ticks) {
    std::vector<float> times(ticks.size());
    std::ranges::transform(ticks, times.begin(), [&](Tick tick) {
      return static_cast<float>(static_cast<double>(tick - first_) / tick_rate_);
    });
    return add_accessor(
        times, "SCALAR",
        {{"min", Json::array({times.front()})}, {"max", Json::array({times.back()})}});
  }

  std::size_t mesh_of(const Geometry& shape, BodyType type) {
    const int material = type == BodyType::Dynamic ? 1 : 0;
    const auto [known, is_new] = meshes_.try_emplace({name_of(shape), material}, meshes_.size());
    if (is_new) {
      const Json vertices{{"target", 34962}};
      const Surface surface = surface_of(shape);
      Vec3 low = surface.positions.at(0);
      Vec3 high = low;
      for (const Vec3& position : surface.positions) {
        low = min(low, position);
        high = max(high, position);
      }
      const Json bounds{{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}};
      const Json attributes{
          {"POSITION", add_accessor(surface.positions, "VEC3", bounds, vertices)},
          {"NORMAL", add_accessor(surface.normals, "VEC3", Json::object(), vertices)}};
      add("meshes", {{"name", known->first.first},
                     {"primitives", {{{"attributes", attributes}, {"material", material}}}}});
    }
    return known->second;
  }

  static std::string name_of(const Geometry& shape) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      return fmt::format("sphere {}", sphere->radius);
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
      return fmt::format("capsule {} {}", capsule->radius, capsule->half_height);
    }
    if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
      return fmt::format("cylinder {} {}", cylinder->radius, cylinder->half_height);
    }
    if (const auto* box = std::get_if<Box>(&shape)) {
      return fmt::format("box {} {} {}", box->half_extents.x, box->half_extents.y,
                         box->half_extents.z);
    }
    return "block " + hash_text(detail::block_of(shape)->hash());
  }

  void animate(std::size_t node, const char* path, std::size_t times, std::size_t values,
               const char* interpolation) {
    Json& animation = json_["animations"][0];
    animation["name"] = "replay";
    const std::size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back(
        {{"input", times}, {"output", values}, {"interpolation", interpolation}});
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  }

  void animate_presence(std::size_t node, const Life& life) {
    std::vector<Tick> ticks{life.born};
    std::vector<Vec3> scales{{1, 1, 1}};
    if (life.born > first_) {
      ticks.insert(ticks.begin(), first_);
      scales.insert(scales.begin(), Vec3{});
    }
    if (life.died) {
      ticks.push_back(*life.died);
      scales.emplace_back();
    }
    if (ticks.size() > 1) {
      const std::size_t times = add_times(ticks);
      animate(node, "scale", times, add_accessor(scales, "VEC3"), "STEP");
    }
  }

  Tick first_;
  std::uint32_t tick_rate_;
  Json json_;
  Bytes buffer_;
  std::map<std::pair<std::string, int>, std::size_t> meshes_;
};

}  // namespace

void export_glb(const OpenReplay& replay, Tick first, Tick last, OutputFile& out) {
  Lives lives;
  each_change(replay, first, last,
              [&](const replay::Span& /*span*/, const std::vector<replay::Moment>& moments) {
                for (const replay::Moment& moment : moments) {
                  lives.follow(moment);
                }
              });
  Gltf gltf(replay.reader().header(), first);
  for (const Life& life : lives.all()) {
    gltf.add_life(life);
  }
  gltf.write(out);
}

}  // namespace retick::cli
