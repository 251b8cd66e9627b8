// `retick replay info`: what a replay holds, without simulating it.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <chrono>
#include <map>

#include "cli/replay/replays.hpp"
#include "protocol/text.hpp"

namespace retick::cli {
namespace {

using Json = nlohmann::ordered_json;

Json sizes_by_part(const std::string& path) {
  static const std::map<replay::ChunkType, const char*> kParts{
      {replay::ChunkType::Header, "header"},      {replay::ChunkType::Geometry, "geometry"},
      {replay::ChunkType::Keyframe, "keyframes"}, {replay::ChunkType::Track, "track"},
      {replay::ChunkType::Events, "events"},      {replay::ChunkType::Frames, "frames"}};
  const std::unique_ptr<replay::FileSource> source = or_throw(replay::FileSource::open(path));
  Json sizes{{"file", source->size()}};
  for (const auto& [type, name] : kParts) {
    sizes[name] = 0;
  }
  for (auto head = read_head(*source, replay::kPreambleBytes); head;
       head = read_head(*source, head->end())) {
    if (const auto part = kParts.find(head->type); part != kParts.end()) {
      Json& size = sizes[part->second];
      size = size.get<std::uint64_t>() + head->end() - head->offset;
    }
  }
  return sizes;
}

Json contents_of(const OpenReplay& replay) {
  const replay::ReplayReader& reader = replay.reader();
  const ReplayHeader& header = reader.header();
  std::uint64_t last_hash = 0;
  std::size_t joins = 0;
  std::size_t leaves = 0;
  std::size_t commands = 0;
  std::vector<std::size_t> events(header.events.size());
  replay.each_span({.with_track = false}, [&](const replay::Span& span) {
    last_hash = span.hash_at(span.last());
    for (const auto& [frame, hash] : span.frames) {
      joins += frame.joins.size();
      leaves += frame.leaves.size();
      commands += frame.commands.size();
    }
    for (const replay::RecordedEvent& recorded : span.events) {
      ++events[static_cast<std::size_t>(recorded.event.type)];
    }
    return true;
  });
  Json counts = Json::object();
  for (std::size_t type = 0; type < events.size(); ++type) {
    counts[header.events[type].name] = events[type];
  }
  const Tick ticks = reader.last_tick() - reader.first_tick();
  return {{"first_tick", reader.first_tick()},
          {"last_tick", reader.last_tick()},
          {"seconds", std::round(100.0 * ticks / header.tick_rate) / 100},
          {"last_hash", hash_text(last_hash)},
          {"whole", !reader.damage()},
          {"joins", joins},
          {"leaves", leaves},
          {"commands", commands},
          {"events", counts}};
}

std::string time_text(std::int64_t unix_ms) {
  constexpr std::int64_t kYear10000 = 253'402'300'800;
  const std::chrono::seconds since(std::clamp<std::int64_t>(unix_ms / 1000, 0, kYear10000 - 1));
  return fmt::format("{:%FT%TZ}", std::chrono::sys_seconds(since));
}

void print_plainly(const Json& value) {
  if (value.is_string()) {
    std::cout << printable(value.get<std::string>());
  } else if (!value.is_object()) {
    std::cout << value;
  } else {
    const char* comma = "";
    for (const auto& [name, count] : value.items()) {
      std::cout << std::exchange(comma, ", ") << printable(name) << ' '
                << replay::grouped(count.get<std::uint64_t>());
    }
  }
}

void print_info(const std::string& path, bool as_json) {
  const OpenReplay replay(path);
  const ReplayHeader& header = replay.reader().header();
  Json info{
      {"game", header.game},
      {"game_version", header.game_version},
      {"content_hash", hash_text(header.content_hash)},
      {"has_bundle", !header.bundle.empty()},
      {"simulation_version", header.simulation_version},
      {"room", header.room},
      {"started", header.started_unix_ms > 0 ? Json(time_text(header.started_unix_ms)) : Json()},
      {"tick_rate", header.tick_rate},
      {"max_players", header.max_players}};
  info.update(contents_of(replay));
  info["bytes"] = sizes_by_part(path);
  replay.warn();
  if (as_json) {
    std::cout << json_line(info);
    return;
  }
  for (const auto& [name, value] : info.items()) {
    std::cout << fmt::format("{:20}", name + ":");
    print_plainly(value);
    std::cout << '\n';
  }
}

}  // namespace

void add_info_command(CLI::App& replay) {
  auto options = std::make_shared<std::pair<std::string, bool>>();
  CLI::App* command = replay.add_subcommand("info", "Print what a replay holds");
  command->add_option("file", options->first, "The replay")->required();
  command->add_flag("--json", options->second, "Print one JSON object");
  command->callback([options] { print_info(options->first, options->second); });
}

}  // namespace retick::cli
