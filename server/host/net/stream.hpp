// The one stream that Beast is compiled for: a TCP socket, with or without TLS.
#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/role.hpp>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "protocol/time.hpp"
#include "server/host/net/tls.hpp"

namespace retick::host {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Any handler of a read or a write, so that the operations behind it are compiled once.
class Completion {
 public:
  template <class Handler>
    requires(!std::same_as<Handler, Completion>)
  Completion(Handler handler) : held_(new Holder<Handler>(std::move(handler))) {}

  void operator()(error_code error, std::size_t bytes) { held_->call(error, bytes); }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual void call(error_code error, std::size_t bytes) = 0;
  };

  template <class Handler>
  struct Holder final : Held {
    explicit Holder(Handler&& given) : handler(std::move(given)) {}
    void call(error_code error, std::size_t bytes) override { std::move(handler)(error, bytes); }
    Handler handler;
  };

  std::unique_ptr<Held> held_;
};

/// One read and one write at a time. Handlers run on the socket's executor, whatever their own, and
/// must keep the stream alive.
class Stream {
 public:
  using executor_type = asio::any_io_executor;

  explicit Stream(tcp::socket socket) : socket_(std::move(socket)) {}

  executor_type get_executor() { return socket_.get_executor(); }
  /// The same connection on another executor. No operation may be under way.
  Stream moved_to(const executor_type& executor);

  void connect(const tcp::resolver::results_type& endpoints, const TlsContext& tls,
               const std::string& server_name, Completion done);
  /// Readies a connected socket. `server_name` is as for TlsSession.
  void open(const TlsContext& tls, const std::string& server_name, Completion done);
  void read(asio::mutable_buffer into, Completion done);
  /// Writes all of it.
  void write(asio::const_buffer from, Completion done);
  /// Closes once the other side has: closing with data unread would reset the connection, and the
  /// last write could be lost.
  void finish(Completion done);
  void close();

  /// Beyond this, a read fails with asio::error::message_size. 0 for no limit.
  void limit_reading(std::size_t bytes_per_second) { read_limit_ = bytes_per_second; }
  /// While more is to follow, small writes are gathered into one system call and one TLS record.
  void expect_more_writes(bool more) { more_writes_ = more; }
  [[nodiscard]] std::string describe(error_code error) const;

  // ---- Asio's AsyncStream

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    const auto end = asio::buffer_sequence_end(buffers);
    asio::mutable_buffer first;
    for (auto next = asio::buffer_sequence_begin(buffers); next != end && first.size() == 0;) {
      first = *next++;
    }
    read(first, std::forward<Handler>(handler));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    const std::size_t bytes = asio::buffer_copy(gather(asio::buffer_size(buffers)), buffers);
    write_gathered(bytes, std::forward<Handler>(handler));
  }

 private:
  /// Room for up to `bytes` more at the end of what is gathered.
  asio::mutable_buffer gather(std::size_t bytes);
  void write_gathered(std::size_t newest_bytes, Completion done);
  void write_rest(asio::const_buffer rest, Completion done);
  void discard_until_end(Completion done);
  bool may_read();
  template <class Attempt>
  void repeat_tls(Attempt attempt, Completion done);
  void complete(Completion done, error_code error, std::size_t bytes);

  tcp::socket socket_;
  std::unique_ptr<TlsSession> tls_;
  std::string gathered_;
  bool more_writes_ = false;
  std::size_t read_limit_ = 0;
  std::size_t bytes_read_ = 0;
  Time counted_since_{};
};

// Beast finds these two by argument-dependent lookup.

inline void beast_close_socket(Stream& stream) { stream.close(); }

template <class Handler>
void async_teardown(boost::beast::role_type /*role*/, Stream& stream, Handler&& handler) {
  stream.finish([handler = std::forward<Handler>(handler)](error_code error, std::size_t) mutable {
    std::move(handler)(error);
  });
}

}  // namespace retick::host
