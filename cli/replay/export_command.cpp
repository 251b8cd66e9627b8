// `retick replay export`: picks the form, and walks the track for it.
#include <filesystem>
#include <map>

#include "cli/replay/exports.hpp"
#include "server/host/paths.hpp"

namespace retick::cli {
namespace {

using replay::Moment;

struct ExportSettings {
  std::string input;
  std::string output = "-";
  std::string format;
  RangeOptions range;
  bool force = false;
};

/// One moment that has the effect of these, the first of which starts from nothing.
Moment merged(std::span<const Moment> moments, Tick tick) {
  std::map<BodyId, std::pair<replay::TrackBody, replay::TrackMove>> bodies;
  std::map<std::pair<std::uint32_t, std::uint64_t>, replay::TrackValue> values;
  for (const Moment& moment : moments) {
    for (const BodyId body : moment.removed) {
      bodies.erase(body);
    }
    for (const replay::TrackBody& body : moment.described) {
      bodies[body.id] = {body, {body.id}};
    }
    for (const replay::TrackMove& move : moment.moved) {
      bodies[move.body].second = move;
    }
    for (const replay::TrackValue& value : moment.values) {
      values[{value.component, value.key}] = value;
    }
  }
  Moment all{tick};
  for (const auto& [id, body] : bodies) {
    all.described.push_back(body.first);
    all.moved.push_back(body.second);
  }
  for (const auto& [key, value] : values) {
    if (value.value) {
      all.values.push_back(value);
    }
  }
  return all;
}

void run_export(const ExportSettings& settings) {
  const std::string ending =
      host::lower_case(std::filesystem::path(settings.output).extension().string());
  if (settings.format.empty() && ending == ".gltf") {
    throw std::runtime_error("glTF is written as one binary file: end the name with .glb");
  }
  const bool glb = settings.format.empty() ? ending == ".glb" : settings.format == "glb";
  const OpenReplay replay(settings.input);
  const auto [first, last] = settings.range.ticks(replay);
  OutputFile out(settings.output, settings.force);
  (glb ? export_glb : export_json_lines)(replay, first, last, out);
  out.finish();
  replay.warn();
}

}  // namespace

void each_change(
    const OpenReplay& replay, Tick first, Tick last,
    const std::function<void(const replay::Span&, const std::vector<Moment>&)>& visit) {
  replay::ReplayReader& reader = replay.reader();
  replay.check(reader.check_has(first));
  bool started = false;
  replay.each_span({.index = reader.span_of(first)}, [&](const replay::Span& span) {
    replay.check(reader.read_blocks(span));
    std::vector<Moment> moments = replay.value(read_track(span, reader.header(), reader.blocks()));
    // A keyframe's moment repeats what the span before has led up to.
    auto known = moments.begin() + 1;
    if (!std::exchange(started, true)) {
      known = std::ranges::upper_bound(known, moments.end(), first, {}, &Moment::tick);
      Moment start = merged({moments.begin(), known}, first);
      *--known = std::move(start);
    }
    moments.erase(moments.begin(), known);
    std::erase_if(moments, [&](const Moment& moment) { return moment.tick > last; });
    visit(span, moments);
    return span.last() < last;
  });
}

void add_export_command(CLI::App& replay) {
  auto settings = std::make_shared<ExportSettings>();
  CLI::App* command =
      replay.add_subcommand("export", "Write a replay as JSON Lines or as a glTF animation");
  command->add_option("file", settings->input, "The replay")->required();
  command->add_option("output", settings->output,
                      "The file to write; standard output unless given");
  command->add_option("--format", settings->format, "glb for a name that ends so, and else jsonl")
      ->check(CLI::IsMember({"jsonl", "glb"}));
  settings->range.add_to(*command);
  command->add_flag("--force", settings->force, "Replace the output if it is there");
  command->callback([settings] { run_export(*settings); });
}

}  // namespace retick::cli
