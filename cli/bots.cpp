// Bots that play in a room with the real Client, over real sockets.
#include "cli/bots.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <string_view>
#include <utility>

#include "protocol/zlib.hpp"
#include "server/host/clock.hpp"
#include "server/host/paths.hpp"
#include "server/host/threads.hpp"
#include "server/host/web_socket_open.hpp"

namespace retick::cli {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr Duration kFrameTime = Duration(std::chrono::seconds(1)) / 60;

Result<host::SocketAddress> resolve(std::string_view url, asio::io_context& network) {
  constexpr std::string_view kScheme = "ws://";
  const std::size_t slash = url.find('/', kScheme.size());
  if (!url.starts_with(kScheme) || slash == std::string_view::npos || slash == kScheme.size()) {
    return Error{ErrorCode::InvalidArgument,
                 std::string(url) + " is not of the form ws://HOST:PORT/rooms/NAME"};
  }
  const std::string authority(url.substr(kScheme.size(), slash - kScheme.size()));
  const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
  const std::string port = colon == std::string::npos ? "80" : authority.substr(colon + 1);
  if (port.empty() || port.size() > 5 ||
      port.find_first_not_of("0123456789") != std::string::npos || std::stoi(port) > 65535) {
    return Error{ErrorCode::InvalidArgument, "\"" + port + "\" is not a port"};
  }
  std::string name = authority.substr(0, colon);
  std::erase_if(name, [](char c) { return c == '[' || c == ']'; });
  error_code error;
  host::SocketAddress address{.endpoints = tcp::resolver(network).resolve(name, port, error),
                              .host = authority,
                              .target = host::percent_encode(url.substr(slash), "/%?&=-_.~")};
  if (error) {
    return Error{ErrorCode::Io, "cannot find " + name + ": " + error.message()};
  }
  return address;
}

/// Must outlive the pool's run.
class Bot {
 public:
  Bot(asio::thread_pool& pool, const Game& game, Client client, std::uint64_t seed,
      std::function<void()> ended)
      : game_(&game),
        client_(std::move(client)),
        seed_(seed),
        ended_(std::move(ended)),
        timer_(asio::make_strand(pool)) {}

  void dial(asio::io_context& network, const host::SocketAddress& address) {
    Limits limits;
    limits.message_bytes = limits.unsent_bytes;  // A room's messages may be longer than a client's.
    host::dial_web_socket(tcp::socket(asio::make_strand(network)), address, limits,
                          [this](Result<std::shared_ptr<host::WebSocket>> socket) {
                            on_strand([this, socket = std::move(socket)] { on_open(socket); });
                          });
  }

  void leave() {
    on_strand([this] {
      left_ = left_ || client_.status() != ClientStatus::Closed;
      client_.close();
    });
  }

  [[nodiscard]] BotReport report() const {
    BotReport report{.stats = client_.stats(), .joined = client_.player().has_value()};
    if (const std::optional<Close>& close = client_.close_reason(); close && !left_) {
      report.disconnect = close->reason.empty() ? "closed by the server" : close->reason;
    } else if (!report.joined) {
      report.disconnect = "had not joined by the end";
    }
    return report;
  }

 private:
  void on_strand(auto work) {
    asio::post(timer_.get_executor(), [this, work = std::move(work)] {
      work();
      serve_client();
    });
  }

  void on_open(const Result<std::shared_ptr<host::WebSocket>>& socket) {
    if (!socket) {
      client_.close({CloseCode::Lost, "cannot connect: " + socket.error().message});
      return;
    }
    socket_ = *socket;
    socket_->listen({
        // Read on at once, as a browser does, so that a slow frame does not hold messages back.
        .received =
            [this, reader = socket_.get()](Bytes message) {
              on_strand([this, message = std::move(message), now = host::now()] {
                client_.receive(message, now);
              });
              reader->read_next();
            },
        .closed =
            [this](Close reason) {
              on_strand([this, reason = std::move(reason)] { client_.close(reason); });
            },
    });
    draw_frame();
  }

  void draw_frame() {
    if (client_.status() == ClientStatus::Closed) {
      return;
    }
    timer_.expires_after(kFrameTime);
    if (const std::optional<PlayerId> player = client_.player()) {
      if (const Status set = client_.set_input(game_->bot(client_.match(), *player, seed_)); !set) {
        client_.close({CloseCode::Left, "the game's bot gave a bad " + set.error().message});
      }
    }
    client_.update(host::now());
    std::ignore = client_.take_events();
    timer_.async_wait([this](error_code /*error*/) {
      draw_frame();
      serve_client();
    });
  }

  void serve_client() {
    if (const std::optional<Deflated> snapshot = client_.take_deflated()) {
      client_.inflated(inflate_bytes(*snapshot));
    }
    const std::optional<Close>& close = client_.close_reason();
    if (socket_) {
      for (Bytes& message : client_.take_outgoing()) {
        socket_->send(std::make_shared<const Bytes>(std::move(message)));
      }
      if (close) {
        std::exchange(socket_, {})->close(*close);
      }
    }
    if (close && ended_) {
      std::exchange(ended_, {})();
    }
  }

  const Game* game_;
  Client client_;
  std::uint64_t seed_;
  std::function<void()> ended_;
  asio::steady_timer timer_;  ///< Its executor is the bot's strand.
  std::shared_ptr<host::WebSocket> socket_;
  bool left_ = false;
};

/// Tells the bots when to leave, and lets the threads run out of work once they have.
class Crowd {
 public:
  explicit Crowd(unsigned threads)
      : pool_(host::thread_count(threads)),
        timer_(network_),
        signals_(timer_.get_executor(), SIGTERM, SIGINT) {}

  Status add(const Game& game, std::uint64_t seed) {
    Result<std::unique_ptr<Rules>> rules = game.make_rules();
    RETICK_TRY(rules);
    Result<Client> client = Client::create(*std::move(rules));
    RETICK_TRY(client);
    bots_.push_back(std::make_unique<Bot>(pool_, game, std::move(*client), seed, [this] {
      asio::post(timer_.get_executor(), [this] { on_ended(); });
    }));
    return {};
  }

  Result<std::vector<BotReport>> run(const BotsDef& def) {
    const Result<host::SocketAddress> address = resolve(def.url, network_);
    RETICK_TRY(address);
    for (const auto& bot : bots_) {
      bot->dial(network_, *address);
    }
    signals_.async_wait([this](error_code /*error*/, int /*signal*/) { leave(); });
    if (def.duration > Duration{}) {
      timer_.expires_after(def.duration);
      timer_.async_wait([this](error_code /*error*/) { leave(); });
    }
    network_.run();
    pool_.join();
    std::vector<BotReport> reports;
    reports.reserve(bots_.size());
    for (const auto& bot : bots_) {
      reports.push_back(bot->report());
    }
    return reports;
  }

 private:
  void leave() {
    for (const auto& bot : bots_) {
      bot->leave();
    }
  }

  void on_ended() {
    if (++ended_ == bots_.size()) {
      timer_.cancel();
      signals_.cancel();
    }
  }

  asio::thread_pool pool_;
  asio::io_context network_;  ///< On its own thread, so that busy bots never hold up reading.
  asio::steady_timer timer_;
  asio::signal_set signals_;
  std::vector<std::unique_ptr<Bot>> bots_;
  std::size_t ended_ = 0;
};

}  // namespace

Result<std::vector<BotReport>> run_bots(const Game& game, const BotsDef& def) {
  if (!game.bot) {
    return Error{ErrorCode::Unsupported, game.name + " has no bot"};
  }
  Crowd crowd(def.threads);
  for (unsigned i = 0; i < def.players; ++i) {
    RETICK_TRY(crowd.add(game, def.seed + i));
  }
  return crowd.run(def);
}

}  // namespace retick::cli
