// Network, on Asio.
#include "server/host/net/network.hpp"

#include <pthread.h>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <ctime>
#include <list>
#include <thread>
#include <utility>
#include <vector>

#include "server/host/clock.hpp"
#include "server/host/log.hpp"
#include "server/host/net/http_post.hpp"
#include "server/host/net/http_session.hpp"
#include "server/host/net/permits.hpp"

namespace retick::host {
namespace {

constexpr Duration kAcceptRetry = std::chrono::milliseconds(250);

std::string authority_of(const tcp::endpoint& endpoint) {
  const std::string address = endpoint.address().to_string();
  return (endpoint.address().is_v6() ? "[" + address + "]" : address) + ":" +
         std::to_string(endpoint.port());
}

/// What a limit for one address counts by. With IPv6, one subscriber has a whole /64.
std::string subscriber_of(const asio::ip::address& address) {
  if (address.is_v4() || address.to_v6().is_v4_mapped()) {
    return address.to_string();
  }
  const auto bytes = address.to_v6().to_bytes();
  return {bytes.begin(), bytes.begin() + 8};
}

Duration cpu_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec / 1000);
}

class PoolStrand final : public Strand {
 public:
  /// A pool of one thread is a strand already, and a far cheaper one.
  PoolStrand(asio::io_context& pool, bool one_thread)
      : executor_(one_thread ? asio::any_io_executor(pool.get_executor())
                             : asio::make_strand(pool)),
        timer_(executor_) {}

  void post(Job job) override { asio::post(executor_, std::move(job)); }
  void dispatch(Job job) override { asio::dispatch(executor_, std::move(job)); }

  void post_at(Time time, Job job) override {
    timer_.expires_at(time_point(time));
    timer_.async_wait([job = std::move(job)](error_code /*error*/) { job(); });
  }

  [[nodiscard]] const asio::any_io_executor& executor() const override { return executor_; }

 private:
  asio::any_io_executor executor_;
  asio::steady_timer timer_;
};

class AsioNetwork final : public Network {
 public:
  explicit AsioNetwork(NetworkDef def)
      : def_(std::move(def)),
        permits_(def_.max_connections, def_.max_connections_per_address),
        pool_(static_cast<int>(def_.threads)),
        acceptor_(door_, {asio::ip::make_address(def_.address), def_.port}) {}

  void run() override {
    const auto keep_pool = asio::make_work_guard(pool_);
    while (pool_threads_.size() < def_.threads) {
      pool_threads_.emplace_back([this] { pool_.run(); });
    }
    accept();
    std::thread([this] {
      run_in_background();
      door_.run();
    }).join();
    pool_.stop();
    for (std::thread& thread : pool_threads_) {
      thread.join();
    }
  }

  void stop() override { door_.stop(); }

  std::unique_ptr<Strand> make_strand() override {
    return std::make_unique<PoolStrand>(pool_, def_.threads == 1);
  }

  void after(Duration delay, Job job) override {
    const auto timer = std::make_shared<asio::steady_timer>(door_, delay);
    timer->async_wait([timer, job = std::move(job)](error_code /*error*/) { job(); });
  }

  void on_signal(int signal, Job job) override {
    await_signal(signals_.emplace_back(door_, signal), std::move(job));
  }

  void post(HttpPost post, std::function<void(Result<unsigned>)> done) override {
    send_post(door_.get_executor(), std::move(post), std::move(done));
  }

  void replace_tls(TlsContext tls) override { def_.tls = std::move(tls); }

  [[nodiscard]] std::string authority() const override {
    return authority_of(acceptor_.local_endpoint());
  }

  [[nodiscard]] std::size_t connections() const override { return permits_.count(); }

  [[nodiscard]] Duration pool_time() override {
#ifdef __linux__
    Duration total{};
    for (std::thread& thread : pool_threads_) {
      if (clockid_t clock{}; pthread_getcpuclockid(thread.native_handle(), &clock) == 0) {
        total += cpu_time(clock);
      }
    }
    return total;
#else
    return cpu_time(CLOCK_PROCESS_CPUTIME_ID);
#endif
  }

 private:
  void accept() {
    acceptor_.async_accept(peer_, [this](error_code error, tcp::socket socket) {
      if (error) {
        // Out of file descriptors, most likely. Trying again at once would spin.
        log(LogLevel::Error, "cannot accept a connection", {{"reason", error.message()}});
        after(kAcceptRetry, [this] { accept(); });
        return;
      }
      if (Permit permit = permits_.take(subscriber_of(peer_.address())); permit.held) {
        serve_http(std::move(socket), authority_of(peer_), def_, std::move(permit));
      }
      accept();
    });
  }

  static void await_signal(asio::signal_set& signals, Job job) {
    signals.async_wait([&signals, job = std::move(job)](error_code error, int /*signal*/) {
      if (!error) {
        job();
        await_signal(signals, job);
      }
    });
  }

  NetworkDef def_;
  Permits permits_;
  asio::io_context pool_;
  asio::io_context door_;
  std::vector<std::thread> pool_threads_;
  tcp::acceptor acceptor_;
  tcp::endpoint peer_;
  std::list<asio::signal_set> signals_;
};

}  // namespace

Result<Address> find_address(const std::string& name) {
  asio::io_context context;
  error_code error;
  const auto found = tcp::resolver(context).resolve(name, "0", tcp::resolver::passive, error);
  if (error) {
    return Error{ErrorCode::Io, "cannot listen on " + name + ": " + error.message()};
  }
  const asio::ip::address address = found.begin()->endpoint().address();
  return Address{address.to_string(), address.is_loopback()};
}

Result<std::unique_ptr<Network>> Network::listen(NetworkDef def) {
  const std::string where = def.address + " port " + std::to_string(def.port);
  try {
    return std::unique_ptr<Network>(std::make_unique<AsioNetwork>(std::move(def)));
  } catch (const boost::system::system_error& error) {
    return Error{ErrorCode::Io, "cannot listen on " + where + ": " + error.code().message()};
  }
}

}  // namespace retick::host
