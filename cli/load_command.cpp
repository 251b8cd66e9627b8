// `retick load`: fills a room with bots and reports how they fared.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/bots.hpp"
#include "cli/commands.hpp"
#include "protocol/text.hpp"

namespace retick::cli {
namespace {

struct LoadOptions {
  std::string game;
  BotsDef bots;
  double seconds = 10;
  bool json = false;
};

nlohmann::ordered_json summarise(const std::vector<BotReport>& bots) {
  const auto sum = [&](auto figure) {
    std::uint64_t total = 0;
    for (const BotReport& bot : bots) {
      total += figure(bot);
    }
    return total;
  };
  const auto confirmed = [](const BotReport& bot) { return bot.stats.confirmed_ticks; };
  return {
      {"players", bots.size()},
      {"joined", sum([](const BotReport& bot) { return bot.joined ? 1U : 0U; })},
      {"confirmed_ticks", sum(confirmed)},
      {"min_confirmed_ticks", confirmed(std::ranges::min(bots, {}, confirmed))},
      {"rollbacks", sum([](const BotReport& bot) { return bot.stats.rollbacks; })},
      {"desyncs", sum([](const BotReport& bot) { return bot.stats.desyncs; })},
      {"disconnects", sum([](const BotReport& bot) { return bot.disconnect ? 1U : 0U; })},
      {"bytes_received", sum([](const BotReport& bot) { return bot.stats.bytes_received; })},
      {"bytes_sent", sum([](const BotReport& bot) { return bot.stats.bytes_sent; })},
  };
}

/// Empty if nothing went wrong.
std::string troubles(const std::vector<BotReport>& bots) {
  std::map<std::string, unsigned> bots_by_trouble;
  for (const BotReport& bot : bots) {
    if (bot.disconnect) {
      ++bots_by_trouble[*bot.disconnect];
    }
    if (bot.stats.desyncs > 0) {
      ++bots_by_trouble["a hash differed from the room's"];
    }
  }
  std::string text;
  for (const auto& [trouble, count] : bots_by_trouble) {
    text += text.empty() ? "" : "; ";
    text += std::to_string(count) + " of " + std::to_string(bots.size()) + " bots: " + trouble;
  }
  return text;
}

void load(LoadOptions options) {
  if (!(options.seconds >= 0 && options.seconds <= 1e9)) {
    throw std::runtime_error("--seconds must be from 0 to 1e9");
  }
  options.bots.duration =
      std::chrono::ceil<Duration>(std::chrono::duration<double>(options.seconds));
  const Game game = or_throw(find_game(options.game));
  const std::vector<BotReport> bots = or_throw(run_bots(game, options.bots));
  const nlohmann::ordered_json summary = summarise(bots);
  if (options.json) {
    std::cout << summary << '\n';
  } else {
    for (const auto& [name, value] : summary.items()) {
      std::cout << name << ": " << value << '\n';
    }
  }
  std::cout.flush();
  if (const std::string text = troubles(bots); !text.empty()) {
    throw std::runtime_error(printable(options.bots.url + ": " + text));
  }
}

}  // namespace

void add_load_command(CLI::App& app) {
  auto options = std::make_shared<LoadOptions>();
  BotsDef& bots = options->bots;
  CLI::App* command =
      app.add_subcommand("load", "Play in a room with bots that run the real client");
  command->option_defaults()->always_capture_default();
  command->add_option("url", bots.url, "ws://HOST:PORT/rooms/NAME")->required();
  command->add_option("--game", options->game, "The room's game")->required();
  command->add_option("--players", bots.players, "How many bots")->check(CLI::Range(1, 1024));
  command->add_option("--seconds", options->seconds, "How long to play; 0 until interrupted");
  command->add_option("--seed", bots.seed, "The first bot's seed");
  command->add_option("--threads", bots.threads, "Threads for bots; 0 for one on each core")
      ->check(CLI::Range(0, 1024));
  command->add_flag("--json", options->json, "Print one JSON object");
  command->callback([options] { load(*options); });
}

}  // namespace retick::cli
