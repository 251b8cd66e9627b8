// Turns a scene's JSON into definitions, and says where it is wrong.
#include "cli/scene_file.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "cli/text_encoding.hpp"

namespace retick::cli {
namespace {

using nlohmann::json;

/// Never leaves this file.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(const std::string& message, ErrorCode code = ErrorCode::Damaged)
      : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// Short and escaped, so that a file cannot put control characters on the terminal.
std::string excerpt(const json& value) {
  if (value.is_array()) {
    return "a list of " + std::to_string(value.size());
  }
  if (value.is_object()) {
    return "an object";
  }
  constexpr std::size_t kLongest = 40;
  const std::string text = value.dump(-1, ' ', true);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

/// A value that knows its path, such as bodies[3].shape.radius.
class Node {
 public:
  Node(const json& value, std::string path) : value_(&value), path_(std::move(path)) {}

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Refusal((path_.empty() ? "the scene" : path_) + ": " + cause);
  }

  void expect(bool holds, const std::string& what) const {
    if (!holds) {
      refuse("expected " + what + ", found " + excerpt(*value_));
    }
  }

  /// A misspelt field would otherwise take its default in silence.
  void allow_fields(std::initializer_list<std::string_view> names) const {
    expect(value_->is_object(), "an object");
    for (const auto& [key, unused] : value_->items()) {
      if (std::ranges::find(names, key) == names.end()) {
        std::string known;
        for (const std::string_view name : names) {
          known.append(known.empty() ? "" : ", ").append(name);
        }
        refuse("unknown field " + excerpt(key) + "; the fields are " + known);
      }
    }
  }

  [[nodiscard]] std::optional<Node> find(const std::string& key) const {
    expect(value_->is_object(), "an object");
    const auto found = value_->find(key);
    if (found == value_->end()) {
      return std::nullopt;
    }
    return Node(*found, path_.empty() ? key : path_ + "." + key);
  }

  [[nodiscard]] Node field(const std::string& key) const {
    const std::optional<Node> found = find(key);
    if (!found) {
      refuse("\"" + key + "\" is missing");
    }
    return *found;
  }

  [[nodiscard]] std::vector<Node> list() const {
    expect(value_->is_array(), "a list");
    std::vector<Node> items;
    items.reserve(value_->size());
    for (const json& item : *value_) {
      items.emplace_back(item, path_ + "[" + std::to_string(items.size()) + "]");
    }
    return items;
  }

  [[nodiscard]] std::vector<Node> tuple(std::size_t size) const {
    expect(value_->is_array() && value_->size() == size,
           "a list of " + std::to_string(size) + " numbers");
    return list();
  }

  /// Sets `out` if the object has the field.
  template <class T>
  void read(const std::string& key, T& out) const {
    if (const std::optional<Node> found = find(key)) {
      found->read(out);
    }
  }

  template <class T>
  [[nodiscard]] T as() const {
    T out{};
    read(out);
    return out;
  }

 private:
  void read(bool& out) const {
    expect(value_->is_boolean(), "true or false");
    out = value_->get<bool>();
  }

  void read(std::string& out) const {
    expect(value_->is_string(), "a string");
    out = value_->get<std::string>();
  }

  void read(double& out) const {
    expect(value_->is_number(), "a number");
    out = value_->get<double>();
  }

  void read(float& out) const {
    const auto wide = as<double>();
    expect(std::abs(wide) <= std::numeric_limits<float>::max(), "a number that fits a float");
    out = static_cast<float>(wide);
  }

  void read(std::uint32_t& out) const {
    const auto wide = as<double>();
    expect(
        wide >= 0 && wide <= std::numeric_limits<std::uint32_t>::max() && wide == std::floor(wide),
        "a whole number from 0 to 4294967295");
    out = static_cast<std::uint32_t>(wide);
  }

  template <class T>
  void read(Vector3<T>& out) const {
    const std::vector<Node> n = tuple(3);
    out = {n[0].as<T>(), n[1].as<T>(), n[2].as<T>()};
  }

  void read(Quat& out) const {
    const std::vector<Node> n = tuple(4);
    out = {n[0].as<float>(), n[1].as<float>(), n[2].as<float>(), n[3].as<float>()};
  }

  const json* value_;
  std::string path_;
};

std::vector<Vec3> read_points(const Node& node) {
  const std::vector<Node> n = node.list();
  node.expect(n.size() % 3 == 0, "3 numbers for each point");
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < n.size(); i += 3) {
    points.push_back({n[i].as<float>(), n[i + 1].as<float>(), n[i + 2].as<float>()});
  }
  return points;
}

template <class Block>
Geometry built(const Node& node, const Result<Block>& block) {
  if (!block) {
    node.refuse(block.error().message);
  }
  return *block;
}

Geometry read_mesh(const Node& node) {
  node.allow_fields({"type", "vertices", "indices"});
  const std::vector<Vec3> vertices = read_points(node.field("vertices"));
  std::vector<std::uint32_t> indices;
  for (const Node& index : node.field("indices").list()) {
    indices.push_back(index.as<std::uint32_t>());
  }
  return built(node, Mesh::from_triangles({.vertices = vertices, .indices = indices}));
}

Geometry read_shape(const Node& node) {
  const Node type = node.field("type");
  const auto name = type.as<std::string>();
  if (name == "box") {
    node.allow_fields({"type", "half"});
    return Box{node.field("half").as<Vec3>()};
  }
  if (name == "sphere") {
    node.allow_fields({"type", "radius"});
    return Sphere{node.field("radius").as<float>()};
  }
  if (name == "hull") {
    node.allow_fields({"type", "points"});
    return built(node, Hull::from_points(read_points(node.field("points"))));
  }
  if (name == "mesh") {
    return read_mesh(node);
  }
  type.expect(name == "capsule", R"("box", "sphere", "capsule", "hull" or "mesh")");
  node.allow_fields({"type", "radius", "halfHeight"});
  return Capsule{node.field("radius").as<float>(), node.field("halfHeight").as<float>()};
}

BodyDef read_body(const Node& node) {
  node.allow_fields({"dynamic", "shape", "position", "rotation", "density", "friction"});
  BodyDef body;
  body.type = node.field("dynamic").as<bool>() ? BodyType::Dynamic : BodyType::Static;
  body.shape = read_shape(node.field("shape"));
  body.position = node.field("position").as<Position>();
  node.read("rotation", body.rotation);
  node.read("density", body.material.density);
  node.read("friction", body.material.friction);
  return body;
}

std::uint32_t read_index(const Node& node, std::size_t body_count) {
  const auto body = node.as<std::uint32_t>();
  node.expect(body < body_count, "a body's index, below " + std::to_string(body_count));
  return body;
}

Range read_range(const Node& node) {
  const std::vector<Node> n = node.tuple(2);
  return {n[0].as<float>(), n[1].as<float>()};
}

JointType read_joint_type(const Node& node) {
  if (const std::optional<Node> hinge = node.find("hinge")) {
    node.allow_fields({"a", "b", "anchorA", "anchorB", "frame", "hinge"});
    return RevoluteJoint{read_range(*hinge)};
  }
  node.allow_fields({"a", "b", "anchorA", "anchorB", "frame", "hinge", "cone", "twist"});
  SphericalJoint socket;
  if (const std::optional<Node> cone = node.find("cone")) {
    socket.cone = cone->as<float>();
  }
  if (const std::optional<Node> twist = node.find("twist")) {
    socket.twist = read_range(*twist);
  }
  return socket;
}

SceneJoint read_joint(const Node& node, std::size_t body_count) {
  Quat frame;
  node.read("frame", frame);
  return {read_index(node.field("a"), body_count),
          read_index(node.field("b"), body_count),
          {.type = read_joint_type(node),
           .frames = JointFrames{{node.field("anchorA").as<Vec3>(), frame},
                                 {node.field("anchorB").as<Vec3>(), frame}}}};
}

std::vector<SceneImpulse> read_impulses(const Node& tick, std::size_t body_count) {
  std::vector<SceneImpulse> impulses;
  for (const Node& node : tick.list()) {
    const std::vector<Node> n = node.tuple(4);
    const std::uint32_t body = read_index(n[0], body_count);
    impulses.push_back({body, {n[1].as<float>(), n[2].as<float>(), n[3].as<float>()}});
  }
  return impulses;
}

std::vector<Ray> read_rays(const Node& node) {
  const std::vector<Node> n = node.list();
  node.expect(n.size() % 7 == 0, "7 numbers for each ray");
  std::vector<Ray> rays;
  for (std::size_t i = 0; i < n.size(); i += 7) {
    rays.push_back({{n[i].as<double>(), n[i + 1].as<double>(), n[i + 2].as<double>()},
                    {n[i + 3].as<float>(), n[i + 4].as<float>(), n[i + 5].as<float>()},
                    n[i + 6].as<float>()});
  }
  return rays;
}

SceneFile read_scene(const Node& root) {
  root.allow_fields({"name", "kind", "gravity", "dt", "sleep", "warmupTicks", "timedTicks",
                     "rollbackFrames", "halfWidth", "bodies", "joints", "impulses", "rays"});
  SceneFile scene;
  root.read("name", scene.name);
  root.read("gravity", scene.settings.gravity);
  root.read("dt", scene.settings.time_step);
  root.read("sleep", scene.settings.sleep);
  root.read("warmupTicks", scene.warmup_ticks);
  root.read("timedTicks", scene.timed_ticks);
  for (const Node& body : root.field("bodies").list()) {
    scene.bodies.push_back(read_body(body));
  }
  if (const std::optional<Node> joints = root.find("joints")) {
    for (const Node& joint : joints->list()) {
      scene.joints.push_back(read_joint(joint, scene.bodies.size()));
    }
  }
  if (const std::optional<Node> impulses = root.find("impulses")) {
    for (const Node& tick : impulses->list()) {
      scene.impulses.push_back(read_impulses(tick, scene.bodies.size()));
    }
  }
  if (const std::optional<Node> rays = root.find("rays")) {
    scene.rays = read_rays(*rays);
  }
  return scene;
}

/// Refuses a field given twice, of which the parser would keep the last in silence.
class RepeatedFieldCheck : public json::json_sax_t {
 public:
  bool start_object(std::size_t /*size*/) override {
    open_.emplace_back();
    return true;
  }
  bool key(string_t& name) override {
    if (!open_.back().insert(name).second) {
      throw Refusal("an object has the field " + excerpt(name) + " twice");
    }
    return true;
  }
  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const json::exception& /*error*/) override {
    return false;
  }

 private:
  std::vector<std::set<std::string>> open_;
};

/// The library's message without its "[json.exception...]" tag or a long quotation.
std::string describe(const json::exception& error) {
  constexpr std::size_t kLongest = 240;
  const std::string_view what = error.what();
  return "not valid JSON: " + std::string(what.substr(what.find("] ") + 2, kLongest));
}

}  // namespace

Result<SceneFile> parse_scene(std::string_view bytes) {
  const Result<std::string> text = to_utf8(bytes);
  RETICK_TRY(text);
  if (text->find_first_not_of(" \t\r\n") == std::string::npos) {
    return Error{ErrorCode::Damaged, "the file is empty"};
  }
  try {
    const json root = json::parse(*text, nullptr, true, /*ignore_comments=*/true);
    RepeatedFieldCheck check;
    json::sax_parse(*text, &check, json::input_format_t::json, true, /*ignore_comments=*/true);
    return read_scene(Node(root, ""));
  } catch (const json::exception& error) {
    return Error{ErrorCode::Damaged, describe(error)};
  } catch (const Refusal& refusal) {
    return Error{refusal.code(), refusal.what()};
  }
}

}  // namespace retick::cli
