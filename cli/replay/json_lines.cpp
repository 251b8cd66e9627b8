// A replay as JSON Lines. docs/replays.md describes them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstring>

#include "cli/replay/exports.hpp"

namespace retick::cli {
namespace {

using Json = nlohmann::ordered_json;

/// The shortest decimal that gives the float back, where a double's would have 17 digits.
double shortest(float value) { return std::strtod(fmt::format("{}", value).c_str(), nullptr); }

template <class T>
T element(const std::uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

Json element_json(FieldType type, const std::uint8_t* at) {
  switch (type) {
    case FieldType::U8:
      return *at;
    case FieldType::I8:
      return element<std::int8_t>(at);
    case FieldType::U16:
      return element<std::uint16_t>(at);
    case FieldType::I16:
      return element<std::int16_t>(at);
    case FieldType::U32:
      return element<std::uint32_t>(at);
    case FieldType::I32:
      return element<std::int32_t>(at);
    case FieldType::U64:
      return std::to_string(element<std::uint64_t>(at));  // Most readers would round a number.
    case FieldType::Body:
      return element<std::uint64_t>(at);
    case FieldType::F32:
      return shortest(element<float>(at));
    case FieldType::F64:
      return element<double>(at);
    case FieldType::Bool:
    case FieldType::Button:
      return *at != 0;
    case FieldType::Axis:
      return shortest(static_cast<float>(element<std::int8_t>(at)) / 127);
  }
  return nullptr;
}

Json value_json(const Layout& layout, ByteView value) {
  Json fields = Json::object();
  const std::uint8_t* at = value.data();
  for (const Field& field : layout.fields()) {
    Json elements = Json::array();
    for (std::uint32_t i = 0; i < field.count; ++i, at += size_of(field.type)) {
      elements.push_back(element_json(field.type, at));
    }
    fields[field.name] = field.count == 1 ? elements[0] : elements;
  }
  return fields;
}

Json vector_json(const Vec3& v) { return {shortest(v.x), shortest(v.y), shortest(v.z)}; }

Json rotation_json(const Quat& q) {
  return {shortest(q.x), shortest(q.y), shortest(q.z), shortest(q.w)};
}

Json shape_json(const replay::TrackShape& part) {
  constexpr std::array kTypes{"unknown",  "sphere", "capsule", "box",
                              "cylinder", "hull",   "mesh",    "heightField"};
  static_assert(kTypes.size() == std::variant_size_v<Geometry>);
  Json shape{{"type", kTypes[part.shape.index()]}};
  std::visit(
      [&](const auto& own) {
        if constexpr (requires { own.radius; }) {
          shape["radius"] = shortest(own.radius);
        }
        if constexpr (requires { own.half_height; }) {
          shape["half_height"] = shortest(own.half_height);
        }
        if constexpr (requires { own.half_extents; }) {
          shape["half_extents"] = vector_json(own.half_extents);
        }
        if constexpr (requires { own.hash(); }) {
          shape["hash"] = hash_text(own.hash());
        }
      },
      part.shape);
  shape["position"] = vector_json(part.position);
  shape["rotation"] = rotation_json(part.rotation);
  shape["sensor"] = part.sensor;
  return shape;
}

Json moment_json(const replay::Moment& moment, const ReplayHeader& header) {
  constexpr std::array kBodyTypes{"static", "kinematic", "dynamic"};
  Json line{{"type", "world"}, {"tick", moment.tick}};
  for (const char* list : {"removed", "described", "moved", "components"}) {
    line[list] = Json::array();
  }
  for (const BodyId body : moment.removed) {
    line["removed"].push_back(body.value);
  }
  for (const replay::TrackBody& body : moment.described) {
    Json shapes = Json::array();
    std::ranges::transform(body.shapes, std::back_inserter(shapes), shape_json);
    line["described"].push_back({{"body", body.id.value},
                                 {"type", kBodyTypes[static_cast<std::size_t>(body.type)]},
                                 {"parked", body.parked},
                                 {"shapes", shapes}});
  }
  for (const auto& [body, at, rotation, jumped] : moment.moved) {
    line["moved"].push_back({{"body", body.value},
                             {"position", {at.x, at.y, at.z}},
                             {"rotation", rotation_json(rotation)}});
  }
  for (const auto& [place, key, value] : moment.values) {
    const ComponentDef& component = header.components[place];
    line["components"].push_back(
        {{"name", component.name},
         {"key", key},
         {"value", value ? value_json(component.layout, *value) : Json()}});
  }
  return line;
}

template <class Item>
Json player_data_json(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back({{"player", index_of(item.player)},
                    {"data", fmt::format("{:02x}", fmt::join(item.data, ""))}});
  }
  return list;
}

Json tick_json(const replay::Span& span, Tick tick, const ReplayHeader& header) {
  const auto& [frame, hash] = span.frame_to(tick);
  Json line{{"type", "tick"},
            {"tick", tick},
            {"hash", hash_text(hash)},
            {"leaves", frame.leaves},
            {"joins", player_data_json(frame.joins)},
            {"commands", player_data_json(frame.commands)},
            {"inputs", Json::array()},
            {"events", Json::array()}};
  const std::uint32_t size = header.input.size();
  for (std::size_t at = 0; size > 0 && at + size <= frame.inputs.size(); at += size) {
    line["inputs"].push_back(value_json(header.input, ByteView(frame.inputs).subspan(at, size)));
  }
  for (const auto& [when, event] :
       std::ranges::equal_range(span.events, tick, {}, &replay::RecordedEvent::tick)) {
    const EventDef& def = header.events[static_cast<std::size_t>(event.type)];
    line["events"].push_back({{"name", def.name},
                              {"subject", event.subject},
                              {"value", value_json(def.layout, event.value)}});
  }
  return line;
}

}  // namespace

void export_json_lines(const OpenReplay& replay, Tick first, Tick last, OutputFile& out) {
  const ReplayHeader& header = replay.reader().header();
  out.write(json_line({{"type", "header"},
                       {"version", 1},
                       {"game", header.game},
                       {"game_version", header.game_version},
                       {"simulation_version", header.simulation_version},
                       {"room", header.room},
                       {"started_unix_ms", header.started_unix_ms},
                       {"tick_rate", header.tick_rate},
                       {"max_players", header.max_players}}));
  each_change(replay, first, last,
              [&](const replay::Span& span, const std::vector<replay::Moment>& moments) {
                auto moment = moments.begin();
                const std::uint64_t end = std::min(last, span.last());
                for (std::uint64_t tick = std::max(first, span.first); tick <= end; ++tick) {
                  if (tick > first && tick > span.first) {
                    out.write(json_line(tick_json(span, static_cast<Tick>(tick), header)));
                  }
                  if (moment != moments.end() && moment->tick == tick) {
                    out.write(json_line(moment_json(*moment++, header)));
                  }
                }
              });
}

}  // namespace retick::cli
