// WebSocket on Beast, which allows one write at a time and never times out a stalled one.
#include <boost/asio/dispatch.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <optional>
#include <utility>

#include "protocol/text.hpp"
#include "server/host/clock.hpp"
#include "server/host/net/deadline.hpp"
#include "server/host/net/web_socket_accept.hpp"
#include "server/host/net/web_socket_dial.hpp"
#include "server/host/threads.hpp"

namespace retick::host {
namespace {

namespace websocket = boost::beast::websocket;

constexpr std::size_t kReadBytes = 16 * Limits::kKiB;
constexpr Duration kCloseTime = std::chrono::seconds(2);

/// Pings and empty fragments never reach a room, so its limits do not count them. This is more than
/// any client within those limits can send in a second.
std::size_t wire_bytes_per_second(const Limits& limits) {
  constexpr std::size_t kFrameHeaderBytes = 14;
  return 8 * (limits.bytes_per_second + kFrameHeaderBytes * limits.messages_per_second) +
         2 * limits.message_bytes;
}

class BeastSocket final : public WebSocket, public std::enable_shared_from_this<BeastSocket> {
 public:
  BeastSocket(Stream stream, const Limits& limits, std::shared_ptr<void> permit)
      : stream_(std::move(stream)),
        deadline_(stream_.get_executor()),
        limits_(limits),
        permit_(std::move(permit)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);  // Beast would refuse a long message without saying why.
  }

  void accept(UpgradeRequest upgrade, SocketOpened opened) {
    opened_ = std::move(opened);
    stream_.next_layer().limit_reading(wire_bytes_per_second(limits_));
    stream_.set_option(websocket::stream_base::decorator(
        [](websocket::response_type& answer) { answer.set("Server", "retick"); }));
    on_strand([this, upgrade = std::move(upgrade)] {
      give_up_after(limits_.handshake);
      stream_.async_accept(upgrade,
                           [self = shared_from_this()](error_code e) { self->on_open(e); });
    });
  }

  void dial(const SocketAddress& address, SocketOpened opened) {
    opened_ = std::move(opened);
    give_up_after(limits_.handshake);
    stream_.next_layer().connect(
        address.endpoints, address.tls, address.url.host,
        [self = shared_from_this(), url = address.url](error_code error, std::size_t /*bytes*/) {
          if (error) {
            self->on_open(error);
            return;
          }
          self->stream_.async_handshake(self->answer_, url.authority, url.target,
                                        [self](error_code e) { self->on_open(e); });
        });
  }

  void listen(SocketHandlers handlers) override {
    on_strand([this, handlers = std::move(handlers)]() mutable {
      handlers_ = std::move(handlers);
      read();
    });
  }

  void read_next() override {
    on_strand([this] { read(); });
  }

  void send(SharedBytes message) override {
    on_strand([this, message = std::move(message)]() mutable { queue(std::move(message)); });
  }

  void close(Close reason) override {
    on_strand([this, reason = std::move(reason)] { begin_close(reason); });
  }

 private:
  struct Unsent {
    SharedBytes message;
    Time queued_at;
  };

  void on_strand(auto work) {
    asio::dispatch(stream_.get_executor(),
                   Job([self = shared_from_this(), work = std::move(work)]() mutable { work(); }));
  }

  void on_open(error_code error) {
    deadline_.cancel();
    const SocketOpened opened = std::exchange(opened_, {});
    if (error == websocket::error::upgrade_declined) {
      const std::string body = answer_.body().substr(0, answer_.body().find('\n'));
      opened(Error{ErrorCode::Io,
                   "HTTP " + std::to_string(answer_.result_int()) + ": " + printable(body, 200)});
    } else if (error) {
      opened(Error{ErrorCode::Io, deadline_.passed()
                                      ? "no answer within " + seconds_text(limits_.handshake)
                                      : stream_.next_layer().describe(error)});
    } else {
      opened(std::shared_ptr<WebSocket>(shared_from_this()));
    }
  }

  void read() {
    if (!closing_) {
      stream_.async_read_some(
          received_, kReadBytes,
          [self = shared_from_this()](error_code e, std::size_t /*size*/) { self->on_read(e); });
    }
  }

  void on_read(error_code error) {
    if (closing_) {
      return;
    }
    if (error) {
      broke(error);
    } else if (stream_.got_text()) {
      begin_close({CloseCode::Malformed, "malformed message: text, where binary is expected"});
    } else if (received_.size() > limits_.message_bytes) {
      begin_close({CloseCode::LimitReached, "a message passes the limit of " +
                                                std::to_string(limits_.message_bytes) + " bytes"});
    } else if (!stream_.is_message_done()) {
      read();
    } else {
      const auto* bytes = static_cast<const std::uint8_t*>(received_.data().data());
      Bytes message(bytes, bytes + received_.size());
      received_.clear();
      // A copy, because the handler may close the socket, which lets go of the handlers.
      const auto received = handlers_.received;
      received(std::move(message));
    }
  }

  void queue(SharedBytes message) {
    if (closing_) {
      return;
    }
    unsent_bytes_ += message->size();
    unsent_.push_back({std::move(message), now()});
    if (unsent_.size() == 1) {
      write();
    } else if (unsent_bytes_ > limits_.unsent_bytes ||
               now() - unsent_.front().queued_at > limits_.unsent_time) {
      unsent_.resize(1);  // The first is being written.
      begin_close({CloseCode::TooSlow, "too slow: unsent data passes the limit of " +
                                           std::to_string(limits_.unsent_bytes) + " bytes or " +
                                           seconds_text(limits_.unsent_time)});
    }
  }

  void write() {
    stream_.next_layer().expect_more_writes(unsent_.size() > 1);
    stream_.async_write(
        asio::buffer(*unsent_.front().message),
        [self = shared_from_this()](error_code e, std::size_t /*size*/) { self->on_write(e); });
  }

  void on_write(error_code error) {
    if (error) {
      // The message stays queued, so that nothing more is written. Reading finds the reason.
      return;
    }
    unsent_bytes_ -= unsent_.front().message->size();
    unsent_.pop_front();
    if (!unsent_.empty()) {
      write();
    } else {
      send_close_if_due();
    }
  }

  void begin_close(const Close& reason) {
    if (end(reason)) {
      give_up_after(kCloseTime);
      stream_.next_layer().limit_reading(0);
      unsent_close_ = websocket::close_reason(
          static_cast<websocket::close_code>(reason.code),
          printable(reason.reason, websocket::reason_string::static_capacity));
      send_close_if_due();
    }
  }

  void send_close_if_due() {
    if (unsent_close_ && unsent_.empty()) {
      stream_.next_layer().expect_more_writes(false);
      stream_.async_close(*unsent_close_,
                          [self = shared_from_this()](error_code /*error*/) { self->hang_up(); });
      unsent_close_.reset();
    }
  }

  void broke(error_code error) {
    const websocket::close_reason& theirs = stream_.reason();
    if (error == websocket::error::closed || theirs) {
      end({theirs ? static_cast<CloseCode>(theirs.code) : CloseCode::Lost,
           printable({theirs.reason.data(), theirs.reason.size()})});
    } else if (error == asio::error::message_size) {
      end({CloseCode::LimitReached, "WebSocket frames pass the limit of " +
                                        std::to_string(wire_bytes_per_second(limits_)) +
                                        " bytes a second"});
    } else {
      end({CloseCode::Lost, "connection lost: " + stream_.next_layer().describe(error)});
    }
    hang_up();
  }

  /// False if the connection had ended already.
  bool end(const Close& reason) {
    if (std::exchange(closing_, true)) {
      return false;
    }
    if (const auto closed = std::exchange(handlers_, {}).closed) {
      closed(reason);
    }
    return true;
  }

  void give_up_after(Duration time) {
    deadline_.set(time, [self = shared_from_this()] { self->hang_up(); });
  }

  void hang_up() {
    deadline_.cancel();
    stream_.next_layer().close();
    permit_.reset();
  }

  websocket::stream<Stream, false> stream_;
  Deadline deadline_;
  Limits limits_;
  std::shared_ptr<void> permit_;
  websocket::response_type answer_;
  SocketOpened opened_;
  SocketHandlers handlers_;
  boost::beast::flat_buffer received_;
  std::deque<Unsent> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::optional<websocket::close_reason> unsent_close_;
  bool closing_ = false;
};

}  // namespace

void accept_web_socket(Stream stream, UpgradeRequest upgrade, const Limits& limits,
                       std::shared_ptr<void> permit, SocketOpened opened) {
  std::make_shared<BeastSocket>(std::move(stream), limits, std::move(permit))
      ->accept(std::move(upgrade), std::move(opened));
}

void dial_web_socket(tcp::socket socket, const SocketAddress& address, const Limits& limits,
                     SocketOpened opened) {
  std::make_shared<BeastSocket>(Stream(std::move(socket)), limits, nullptr)
      ->dial(address, std::move(opened));
}

}  // namespace retick::host
