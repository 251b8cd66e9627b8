// `retick replay cut`: writes part of a replay as a replay of its own.
#include "cli/output_file.hpp"
#include "cli/replay/replays.hpp"
#include "protocol/text.hpp"
#include "protocol/zlib.hpp"
#include "replay/cut.hpp"

namespace retick::cli {
namespace {

struct CutSettings {
  std::string input;
  std::string output;
  RangeOptions range;
  bool force = false;
};

void run_cut(const CutSettings& settings) {
  const OpenReplay replay(settings.input);
  const auto [first, last] = settings.range.ticks(replay);
  Result<std::unique_ptr<Rules>> rules = recorded_rules(replay.reader().header());
  OutputFile file(settings.output, settings.force);
  replay::ChunkWriter writer(deflate_as);
  const replay::Cut cut =
      replay.value(replay::cut(replay.reader(), rules ? std::move(*rules) : nullptr, first, last,
                               [&](const replay::Chunk& chunk) {
                                 file.write(writer.write(chunk));
                                 return Status{};
                               }));
  file.finish();
  replay.warn();
  if (!cut.notice.empty()) {
    std::cerr << "retick: warning: cut from a keyframe to a whole second, because it cannot be "
                 "simulated: "
              << printable(rules ? cut.notice : rules.error().message) << '\n';
  }
  (settings.output == "-" ? std::cerr : std::cout)
      << printable(settings.output) << ": ticks " << replay::tick_range(cut.first, cut.last)
      << '\n';
}

}  // namespace

void add_cut_command(CLI::App& replay) {
  auto settings = std::make_shared<CutSettings>();
  CLI::App* command = replay.add_subcommand("cut", "Write part of a replay as a replay of its own");
  command->add_option("file", settings->input, "The replay")->required();
  command->add_option("output", settings->output, "The file to write")->required();
  settings->range.add_to(*command);
  command->add_flag("--force", settings->force, "Replace the output if it is there");
  command->callback([settings] { run_cut(*settings); });
}

}  // namespace retick::cli
