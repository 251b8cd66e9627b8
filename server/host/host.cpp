// Host: listening, the threads, and an orderly end.
#include "server/host/host.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "server/host/clock.hpp"
#include "server/host/http_session.hpp"
#include "server/host/log.hpp"
#include "server/host/rooms.hpp"
#include "server/host/threads.hpp"
#include "sim/match/match.hpp"

namespace retick {
namespace {

namespace asio = boost::asio;
namespace fs = std::filesystem;
using asio::ip::tcp;
using boost::system::error_code;

/// How long a shutdown waits for clients to answer their close frames.
constexpr Duration kGoodbyeTime = std::chrono::milliseconds(500);
constexpr Duration kShutdownPoll = std::chrono::milliseconds(10);
constexpr unsigned kRoomThreadsPerNetworkThread = 4;
constexpr Duration kAcceptRetry = std::chrono::milliseconds(250);

host::JobQueue queue_on(asio::thread_pool& thread) {
  return [&thread](std::function<void()> job) { asio::post(thread, std::move(job)); };
}

// Found out now, and not when the first match is lost.
Status prepare_replays(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) {
    const fs::path probe = folder / fmt::format(".probe-{}", host::now().count());
    if (std::FILE* file = std::fopen(probe.string().c_str(), "wbx")) {
      std::fclose(file);
      fs::remove(probe, error);
      return {};
    }
    error.assign(errno, std::generic_category());
  }
  return Error{ErrorCode::Io,
               fmt::format("cannot write replays to {}: {}", folder.string(), error.message())};
}

Result<fs::path> page_root(const fs::path& folder) {
  std::error_code error;
  fs::path root = fs::canonical(folder, error);
  if (error || !fs::is_directory(root, error)) {
    return Error{ErrorCode::Io, fmt::format("cannot serve {}: {}", folder.string(),
                                            error ? error.message() : "not a folder")};
  }
  return root;
}

}  // namespace

class Host::Impl {
 public:
  explicit Impl(HostDef def)
      : def_(std::move(def)),
        pool_(host::thread_count(def_.threads)),
        rooms_({&def_, &pool_, queue_on(deflater_), queue_on(disk_)}),
        acceptor_(asio::make_strand(network_)),
        signals_(acceptor_.get_executor(), SIGTERM, SIGINT),
        timer_(acceptor_.get_executor()) {}

  Status listen() {
    try {
      const tcp::endpoint endpoint =
          *tcp::resolver(network_).resolve(def_.address, std::to_string(def_.port)).begin();
      acceptor_ = tcp::acceptor(acceptor_.get_executor(), endpoint);
      endpoint_ = acceptor_.local_endpoint();
      return {};
    } catch (const boost::system::system_error& error) {
      return Error{ErrorCode::Io, fmt::format("cannot listen on {} port {}: {}", def_.address,
                                              def_.port, error.code().message())};
    }
  }

  [[nodiscard]] std::string authority() const {
    const std::string address = endpoint_.address().to_string();
    return fmt::format("{}:{}", endpoint_.address().is_v6() ? "[" + address + "]" : address,
                       endpoint_.port());
  }

  void run() {
    accept();
    signals_.async_wait([this](error_code /*error*/, int /*signal*/) { shut_down(); });
    std::vector<std::thread> helpers((host::thread_count(def_.threads) - 1) /
                                     kRoomThreadsPerNetworkThread);
    for (std::thread& helper : helpers) {
      helper = std::thread([this] { network_.run(); });
    }
    network_.run();
    for (std::thread& helper : helpers) {
      helper.join();
    }
    deflater_.join();
    pool_.join();
    disk_.join();
  }

 private:
  /// Every open connection holds a copy of the permit.
  [[nodiscard]] std::size_t connections() const {
    return static_cast<std::size_t>(permit_.use_count() - 1);
  }

  void accept() {
    const asio::any_io_executor strand = asio::make_strand(network_);
    acceptor_.async_accept(strand, [this](error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) {
        return;
      }
      if (error) {
        // Out of file descriptors, most likely. Trying again at once would spin.
        host::log_error("cannot accept a connection: " + error.message());
        after(kAcceptRetry, [this] { accept(); });
        return;
      }
      host::serve_http(std::move(socket), def_, rooms_,
                       connections() < def_.max_connections ? permit_ : nullptr);
      accept();
    });
  }

  void shut_down() {
    host::log_info("shutting down");
    acceptor_.close();
    rooms_.shut_down();
    stop_when_quiet(host::now() + kGoodbyeTime);
  }

  void stop_when_quiet(Time deadline) {
    if (rooms_.count() == 0 && (connections() == 0 || host::now() >= deadline)) {
      network_.stop();
    } else {
      after(kShutdownPoll, [this, deadline] { stop_when_quiet(deadline); });
    }
  }

  void after(Duration delay, std::function<void()> work) {
    timer_.expires_after(delay);
    timer_.async_wait([work = std::move(work)](error_code error) {
      if (!error) {
        work();
      }
    });
  }

  HostDef def_;
  std::shared_ptr<void> permit_ = std::make_shared<char>();
  // A message takes several turns of a queue and a tick takes one, so on shared threads an overload
  // would starve the sockets first.
  asio::thread_pool pool_;
  asio::io_context network_;
  asio::thread_pool deflater_{1};
  asio::thread_pool disk_{1};
  host::Rooms rooms_;
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_;
  asio::signal_set signals_;
  asio::steady_timer timer_;
};

Result<Host> Host::listen(HostDef def) {
  // A game that cannot start is refused now, and not at the first player.
  Result<std::unique_ptr<Rules>> rules =
      def.make_rules ? def.make_rules() : std::unique_ptr<Rules>();
  RETICK_TRY(rules);
  RETICK_TRY(Match::create(*std::move(rules)));
  if (!def.page.empty()) {
    const Result<fs::path> root = page_root(def.page);
    RETICK_TRY(root);
    def.page = *root;
  }
  const fs::path replays = def.replays;
  auto impl = std::make_unique<Impl>(std::move(def));
  RETICK_TRY(impl->listen());
  RETICK_TRY(replays.empty() ? Status{} : prepare_replays(replays));
  return Host(std::move(impl));
}

Host::Host(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Host::Host(Host&&) noexcept = default;
Host& Host::operator=(Host&&) noexcept = default;
Host::~Host() = default;

std::string Host::authority() const { return impl_->authority(); }
void Host::run() { impl_->run(); }

}  // namespace retick
