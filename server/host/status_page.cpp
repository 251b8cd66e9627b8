// The status page: rooms, tick times and each player's latency. It has no script.
#include <fmt/format.h>

#include <array>

#include "server/host/admin.hpp"
#include "server/host/clock.hpp"

namespace retick::host {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="refresh" content="2"><title>Retick status</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .7rem; text-align: right; vertical-align: top; border-top: 1px solid #8884 }
th:first-child, td:first-child, th:last-child, td:last-child { text-align: left; overflow-wrap: anywhere }
small, th { color: #888; font-weight: 500 }
li { display: inline-block; margin: 0 .4rem .2rem 0; padding: 0 .5rem; border-radius: 1rem; background: #8882 }
ul { margin: 0; padding: 0 }
.bad { color: #e5484d; font-weight: 600 }
</style>
<h1>Retick</h1>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

std::string player_item(const PlayerInfo& player) {
  constexpr std::array kPresence{"joining", "", "away", "disconnected"};
  const std::string state = player.presence == Presence::Connected
                                ? fmt::format("{:.0f} ms", 1000 * in_seconds(player.round_trip))
                                : kPresence.at(static_cast<std::size_t>(player.presence));
  const std::string name =
      player.name.empty() ? fmt::format("#{}", index_of(player.slot)) : player.name;
  return fmt::format("<li><bdi>{}</bdi> <small>{}</small>", escaped(name), state);
}

std::string room_row(const Runner& runner) {
  const RoomView view = runner.view();
  const auto cell = [](bool bad, const std::string& text) {
    return fmt::format("<td{}>{}", bad ? " class=bad" : "", text);
  };
  const auto ms = [](Duration time) { return fmt::format("{:.2f}", 1000 * in_seconds(time)); };
  std::string row = fmt::format("<tr><td><bdi>{}</bdi> <small>{}</small><td>{}<td>{}<td>{}",
                                escaped(runner.def().name), escaped(runner.def().game->name),
                                view.info.tick, ms(view.mean_tick_time), ms(view.worst_tick_time));
  row += cell(view.info.speed < 1, ms(view.worst_lateness));
  row += cell(false, std::to_string(view.awake_bodies));
  row += cell(view.info.counters.desyncs > 0, std::to_string(view.info.counters.desyncs));
  row += cell(false, std::to_string(view.info.spectators)) + "<td><ul>";
  for (const PlayerInfo& player : view.info.players) {
    row += player_item(player);
  }
  return row + "</ul>\n";
}

}  // namespace

Response status_page(const Rooms& rooms) {
  const Gauges gauges = rooms.gauges();
  std::string page(kHead);
  page += fmt::format("<p>Rooms: {} · Players: {} · Connections: {} · Load: {:.0f}%{}</p>\n",
                      gauges.rooms, gauges.players, gauges.connections, 100 * gauges.load,
                      gauges.draining ? " · <span class=bad>draining</span>" : "");
  page +=
      "<table><tr><th>Room<th>Tick<th>Mean, ms<th>Worst, ms<th>Late, ms<th>Awake<th>Desyncs"
      "<th>Watching<th>Players and their round trips\n";
  for (const std::shared_ptr<Runner>& runner : rooms.all()) {
    page += room_row(*runner);
  }
  return {
      .type = "text/html; charset=utf-8",
      .text = page + "</table>\n",
      .headers = {{"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}}};
}

}  // namespace retick::host
