// WebSocket on Beast, which allows one write at a time and never times out a stalled one.
#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <optional>
#include <utility>

#include "protocol/text.hpp"
#include "server/host/clock.hpp"
#include "server/host/web_socket_open.hpp"

namespace retick::host {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t kReadBytes = 16 * Limits::kKiB;
constexpr Duration kCloseTime = std::chrono::seconds(2);

class BeastSocket final : public WebSocket, public std::enable_shared_from_this<BeastSocket> {
 public:
  BeastSocket(tcp::socket socket, const Limits& limits, std::shared_ptr<void> permit)
      : stream_(std::move(socket)),
        deadline_(stream_.get_executor()),
        limits_(limits),
        permit_(std::move(permit)) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);  // Beast would refuse a long message without saying why.
  }

  void accept(const Request& upgrade, SocketOpened opened) {
    opened_ = std::move(opened);
    give_up_after(limits_.handshake);
    stream_.async_accept(upgrade, [self = shared_from_this()](error_code e) { self->on_open(e); });
  }

  void dial(const SocketAddress& address, SocketOpened opened) {
    opened_ = std::move(opened);
    give_up_after(limits_.handshake);
    asio::async_connect(
        stream_.next_layer(), address.endpoints,
        [self = shared_from_this(), address](error_code error, const tcp::endpoint& /*chosen*/) {
          if (error) {
            self->on_open(error);
            return;
          }
          self->stream_.async_handshake(self->answer_, address.host, address.target,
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

  [[nodiscard]] const std::string& peer() const override { return peer_; }

 private:
  struct Unsent {
    SharedBytes message;
    Time queued_at;
  };

  void on_strand(auto work) {
    asio::post(stream_.get_executor(),
               [self = shared_from_this(), work = std::move(work)]() mutable { work(); });
  }

  void on_open(error_code error) {
    deadline_.cancel();
    const SocketOpened opened = std::exchange(opened_, {});
    if (error == websocket::error::upgrade_declined) {
      const std::string body = answer_.body().substr(0, answer_.body().find('\n'));
      opened(Error{ErrorCode::Io,
                   "HTTP " + std::to_string(answer_.result_int()) + ": " + printable(body, 200)});
    } else if (error) {
      opened(Error{ErrorCode::Io, timed_out_ ? "no answer within " + seconds_text(limits_.handshake)
                                             : error.message()});
    } else {
      error = stream_.next_layer().set_option(tcp::no_delay(true), error);
      const tcp::endpoint peer = stream_.next_layer().remote_endpoint(error);
      peer_ = peer.address().to_string() + ":" + std::to_string(peer.port());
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
      handlers_.received(std::move(message));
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
      unsent_close_ = websocket::close_reason(
          static_cast<websocket::close_code>(reason.code),
          printable(reason.reason, websocket::reason_string::static_capacity));
      send_close_if_due();
    }
  }

  void send_close_if_due() {
    if (unsent_close_ && unsent_.empty()) {
      stream_.async_close(*unsent_close_,
                          [self = shared_from_this()](error_code /*error*/) { self->hang_up(); });
      unsent_close_.reset();
    }
  }

  void broke(error_code error) {
    const websocket::close_reason& theirs = stream_.reason();
    if (error == websocket::error::closed || theirs) {
      end({theirs ? static_cast<CloseCode>(theirs.code) : CloseCode::Left,
           printable({theirs.reason.data(), theirs.reason.size()})});
    } else {
      end({CloseCode::Lost, "connection lost: " + error.message()});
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
    deadline_.expires_after(time);
    deadline_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) {
        self->timed_out_ = true;
        self->hang_up();
      }
    });
  }

  void hang_up() {
    deadline_.cancel();
    error_code ignored;
    ignored = stream_.next_layer().close(ignored);
    permit_.reset();
  }

  websocket::stream<tcp::socket, false> stream_;
  asio::steady_timer deadline_;
  Limits limits_;
  std::shared_ptr<void> permit_;
  websocket::response_type answer_;
  SocketOpened opened_;
  SocketHandlers handlers_;
  std::string peer_;
  boost::beast::flat_buffer received_;
  std::deque<Unsent> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::optional<websocket::close_reason> unsent_close_;
  bool closing_ = false;
  bool timed_out_ = false;
};

}  // namespace

void accept_web_socket(tcp::socket socket, const Request& upgrade, const Limits& limits,
                       std::shared_ptr<void> permit, SocketOpened opened) {
  std::make_shared<BeastSocket>(std::move(socket), limits, std::move(permit))
      ->accept(upgrade, std::move(opened));
}

void dial_web_socket(tcp::socket socket, const SocketAddress& address, const Limits& limits,
                     SocketOpened opened) {
  std::make_shared<BeastSocket>(std::move(socket), limits, nullptr)
      ->dial(address, std::move(opened));
}

}  // namespace retick::host
