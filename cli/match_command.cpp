// `retick match`: bots play a game with no network and no clock, for its hashes and its cost.
#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <optional>

#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "protocol/inputs.hpp"
#include "protocol/zlib.hpp"
#include "replay/recorder.hpp"

namespace retick::cli {
namespace {

using Stopwatch = std::chrono::steady_clock;

struct MatchOptions {
  std::string game;
  std::string options;
  std::string record;
  std::uint16_t players = 0;
  Tick ticks = 3600;
  std::uint32_t seed = 0;
  bool force = false;
  bool rollback = false;
  bool hashes = false;
  bool json = false;
};

/// Times the tick hook of other rules.
class TimedRules final : public Rules {
 public:
  TimedRules(std::unique_ptr<Rules> rules, Stopwatch::duration& spent)
      : rules_(std::move(rules)), spent_(&spent) {}

  [[nodiscard]] const GameDef& def() const override { return rules_->def(); }
  Status setup(Turn& turn) override { return rules_->setup(turn); }
  Status join(Turn& turn, PlayerId player, ByteView data) override {
    return rules_->join(turn, player, data);
  }
  Status tick(Turn& turn) override {
    const Stopwatch::time_point began = Stopwatch::now();
    Status status = rules_->tick(turn);
    *spent_ += Stopwatch::now() - began;
    return status;
  }

 private:
  std::unique_ptr<Rules> rules_;
  Stopwatch::duration* spent_;
};

/// It has no start time, so the same match always gives the same file.
class Recording {
 public:
  Recording(const MatchOptions& options, const Match& match)
      : file_(options.record, options.force),
        recorder_(match,
                  replay::header_of(match.rules(), "", 0, {{options.seed, options.options}})) {}

  void record(const Frame& frame, const Match& match) {
    recorder_.record(frame, match);
    write();
  }

  void finish(const Match& match) {
    recorder_.finish(match);
    write();
    file_.finish();
  }

 private:
  void write() {
    for (const replay::Chunk& chunk : recorder_.take_chunks()) {
      file_.write(writer_.write(chunk));
    }
  }

  OutputFile file_;
  replay::Recorder recorder_;
  replay::ChunkWriter writer_{deflate_as};
};

/// Guesses three ticks as a client would, and goes back.
void mispredict(Match& match, const Frame& last) {
  const Tick tick = match.tick();
  for (int i = 0; i < 3 && match.advance({.inputs = i == 1 ? Bytes{} : last.inputs}); ++i) {
  }
  or_throw(match.rewind(tick));
}

Frame bots_frame(const Game& game, const Match& match, const MatchOptions& options) {
  Frame frame;
  const std::uint16_t players =
      options.players > 0 ? options.players : match.rules().def().max_players;
  for (std::uint16_t slot = 0; match.tick() == 0 && slot < players; ++slot) {
    frame.joins.push_back({PlayerId{slot}});
  }
  for (const PlayerId player : match.players()) {
    protocol::put_input(frame, player,
                        or_throw(game.bot(match, player, options.seed + index_of(player))));
  }
  return frame;
}

// The same frames are then run again without the bots, which would spoil the caches.
void add_costs(nlohmann::ordered_json& report, const Game& game, const MatchOptions& options,
               const std::vector<Frame>& frames) {
  Stopwatch::duration in_rules{};
  Match match =
      or_throw(Match::create(std::make_unique<TimedRules>(or_throw(game.make_rules()), in_rules),
                             {.seed = options.seed, .options = options.options}));
  const Stopwatch::time_point began = Stopwatch::now();
  for (const Frame& frame : frames) {
    or_throw(match.advance(frame));
  }
  const auto each = [&](Stopwatch::duration time) {
    return std::chrono::duration<double, std::milli>(time).count() /
           static_cast<double>(frames.size());
  };
  report["tick_ms"] = each(Stopwatch::now() - began);
  report["rules_ms"] = each(in_rules);
}

void play_match(const MatchOptions& options) {
  const Game game = or_throw(find_game(options.game));
  if (!game.bot) {
    throw std::runtime_error(game.name + " has no bot");
  }
  Match match = or_throw(
      Match::create(or_throw(game.make_rules()), {.seed = options.seed,
                                                  .history = {.ticks = options.rollback ? 8U : 0U},
                                                  .options = options.options}));
  std::vector<Frame> frames;
  std::vector<std::string> hashes;
  std::optional<Recording> recording;
  if (!options.record.empty()) {
    recording.emplace(options, match);
  }
  while (match.tick() < options.ticks) {
    if (options.rollback && match.tick() % 4 == 3) {
      mispredict(match, frames.back());
    }
    or_throw(match.advance(frames.emplace_back(bots_frame(game, match, options))));
    hashes.push_back(fmt::format("{:016x}", match.hash()));
    if (recording) {
      recording->record(frames.back(), match);
    }
  }
  if (recording) {
    recording->finish(match);
  }
  nlohmann::ordered_json report{
      {"game", game.name}, {"ticks", match.tick()}, {"hash", hashes.back()}};
  if (options.hashes) {
    report["hashes"] = hashes;
  } else if (!recording) {
    add_costs(report, game, options, frames);
  }
  if (options.record != "-") {
    print_report(report, options.json);
  }
}

}  // namespace

void add_match_command(CLI::App& app) {
  auto options = std::make_shared<MatchOptions>();
  CLI::App* command =
      app.add_subcommand("match", "Let bots play a game, and print its hash and its cost");
  command->option_defaults()->always_capture_default();
  command->add_option("--game", options->game, "A bundle's path or a built-in game's name")
      ->required();
  command->add_option("--options", options->options, "The room's options, as JSON");
  command->add_option("--players", options->players, "How many bots; 0 for every slot");
  command->add_option("--ticks", options->ticks, "How long they play")
      ->check(CLI::Range(1, 10'000'000));
  command->add_option("--seed", options->seed, "Of the match and of the first bot");
  command->add_option("--record", options->record,
                      "Write the match to this file as a replay, in place of the costs");
  command->add_flag("--force", options->force, "Replace that file if it is there");
  command->add_flag("--rollback", options->rollback,
                    "Guess wrongly and roll back at every fourth tick");
  command->add_flag("--hashes", options->hashes,
                    "Print the hash of every tick, in place of the costs");
  command->add_flag("--json", options->json, "Print one JSON object");
  command->callback([options] { play_match(*options); });
}

}  // namespace retick::cli
