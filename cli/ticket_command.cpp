// `retick ticket`: signs a join ticket, as a game's backend would.
#include <memory>

#include "cli/commands.hpp"
#include "server/host/clock.hpp"
#include "server/host/ticket.hpp"

namespace retick::cli {

void add_ticket_command(CLI::App& app) {
  struct Options {
    host::Ticket ticket;
    std::string secret;
    std::int64_t seconds = 3600;
  };
  auto options = std::make_shared<Options>();
  CLI::App* command =
      app.add_subcommand("ticket", "Sign a ticket that lets one player into one room");
  command->add_option("--room", options->ticket.room, "The room's name")->required();
  command->add_option("--player", options->ticket.player, "The player's name")->required();
  command->add_option("--game", options->ticket.game,
                      "The game's name, unless it is the server's first");
  command->add_flag("--spectator", options->ticket.spectator, "The holder may only watch");
  command->add_option("--seconds", options->seconds, "How long it is good for")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000'000));
  command->add_option("--ticket-secret", options->secret, "The server's secret")
      ->envname("RETICK_TICKET_SECRET")
      ->required();
  command->callback([options] {
    options->ticket.expires = host::unix_seconds() + options->seconds;
    std::cout << or_throw(host::sign_ticket(options->ticket, options->secret)) << '\n';
  });
}

}  // namespace retick::cli
