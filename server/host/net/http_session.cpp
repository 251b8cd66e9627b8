// One HTTP connection: reads its requests, and writes the answers or upgrades it.
#include "server/host/net/http_session.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/beast/core/file.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <optional>
#include <utility>

#include "server/host/net/deadline.hpp"
#include "server/host/net/http_reader.hpp"
#include "server/host/net/web_socket_accept.hpp"
#include "server/host/paths.hpp"

namespace retick::host {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t kMaxHeaderBytes = 16 * Limits::kKiB;
constexpr std::size_t kMaxBodyBytes = 64 * Limits::kKiB;
constexpr std::size_t kPieceBytes = 64 * Limits::kKiB;
constexpr Duration kPieceTime = std::chrono::seconds(30);
constexpr Duration kRefusalTime = std::chrono::seconds(2);

Response refusal_for(error_code error) {
  if (error == http::error::body_limit) {
    return {.status = 413,
            .text = "the body passes the limit of " + std::to_string(kMaxBodyBytes) + " bytes\n"};
  }
  if (error == http::error::header_limit) {
    return {
        .status = 431,
        .text = "the header passes the limit of " + std::to_string(kMaxHeaderBytes) + " bytes\n"};
  }
  return {.status = 400, .text = "not a request that this server takes: " + error.message() + "\n"};
}

class HttpSession final : public Exchange, public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(tcp::socket socket, std::string peer, const NetworkDef& def, Permit permit)
      : door_(socket.get_executor()),
        stream_(std::move(socket)),
        deadline_(door_),
        def_(&def),
        permit_(std::move(permit.held)),
        request_{.peer = std::move(peer), .past_limit = std::move(permit.past_limit)} {}

  void start() {
    allow(request_time());
    stream_.open(def_->tls, {}, then(&HttpSession::read_request));
  }

  [[nodiscard]] const Request& request() const override { return request_; }

  void respond(Response response) override {
    asio::post(door_, Job([self = shared_from_this(), response = std::move(response)]() mutable {
                 self->write_head(std::move(response));
               }));
  }

  void accept(const Strand& strand, SocketOpened opened) override {
    accept_web_socket(stream_.moved_to(strand.executor()), parser_->release(), def_->limits,
                      std::move(permit_), std::move(opened));
  }

  void refuse(const Close& reason) override {
    accept_web_socket(std::move(stream_), parser_->release(), def_->limits, std::move(permit_),
                      [reason](const Result<std::shared_ptr<WebSocket>>& socket) {
                        if (socket) {
                          (*socket)->close(reason);
                        }
                      });
  }

 private:
  [[nodiscard]] Duration request_time() const {
    return request_.past_limit.empty() ? def_->limits.handshake : kRefusalTime;
  }

  void allow(Duration time) {
    deadline_.set(time, [self = shared_from_this()] { self->stream_.close(); });
  }

  /// Goes on with `next`, unless the connection has failed.
  Completion then(void (HttpSession::*next)()) {
    return [self = shared_from_this(), next](error_code error, std::size_t /*bytes*/) {
      if (error) {
        self->end();
      } else {
        (*self.*next)();
      }
    };
  }

  void end() { deadline_.cancel(); }

  void read_request() {
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(kMaxBodyBytes);
    allow(request_time());
    read_http(stream_, buffer_, *parser_,
              [self = shared_from_this()](error_code e, std::size_t) { self->on_request(e); });
  }

  void on_request(error_code error) {
    deadline_.cancel();
    if (error) {
      keep_alive_ = false;
      request_.method.clear();
      if (error.category() == make_error_code(http::error::bad_method).category()) {
        write_head(refusal_for(error));
      }
      return;
    }
    UpgradeRequest& message = parser_->get();
    request_.method = std::string(message.method_string());
    request_.target = std::string(message.target());
    request_.body = std::move(message.body());
    request_.is_upgrade = boost::beast::websocket::is_upgrade(message);
    request_.headers.clear();
    for (const auto& field : message) {
      request_.headers.emplace_back(lower_case(field.name_string()), field.value());
    }
    keep_alive_ = message.keep_alive() && request_.past_limit.empty();
    def_->serve(shared_from_this());
  }

  void write_head(Response response) {
    response_ = std::move(response);
    sent_ = 0;
    size_ = response_.bytes ? response_.bytes->size() : response_.text.size();
    if (!response_.file.empty()) {
      error_code error;
      file_.open(response_.file.c_str(), boost::beast::file_mode::scan, error);
      size_ = error ? 0 : file_.size(error);
      if (error) {
        write_head({.status = 404, .text = "not found\n"});
        return;
      }
    }
    Headers& headers = response_.headers;
    if (response_.status != 204 && response_.status != 304) {
      headers.emplace_back("Content-Type", response_.type);
      headers.emplace_back("Content-Length", std::to_string(size_));
    }
    headers.emplace_back("X-Content-Type-Options", "nosniff");
    // A page that is older than its server would be refused at the handshake.
    headers.emplace_back("Cache-Control", "no-cache");
    headers.emplace_back("Connection", keep_alive_ ? "keep-alive" : "close");
    piece_ =
        http_head("HTTP/1.1 " + std::to_string(response_.status) + " " +
                      std::string(http::obsolete_reason(http::int_to_status(response_.status))),
                  headers);
    if (request_.method == "HEAD") {
      size_ = 0;
    }
    write_piece();
  }

  /// Writes what `piece_` holds, and the next part of the body.
  void write_piece() {
    const std::size_t start = piece_.size();
    const auto bytes =
        static_cast<std::size_t>(std::min<std::uint64_t>(size_ - sent_, kPieceBytes));
    piece_.resize(start + bytes);
    if (file_.is_open()) {
      if (error_code error; file_.read(&piece_[start], bytes, error) != bytes) {
        end();  // The file has shrunk, and its length is promised.
        return;
      }
    } else {
      const asio::const_buffer body = response_.bytes ? asio::buffer(*response_.bytes)
                                                      : asio::buffer(std::as_const(response_.text));
      asio::buffer_copy(asio::buffer(piece_) + start, body + sent_);
    }
    sent_ += bytes;
    allow(kPieceTime);
    stream_.write(asio::buffer(piece_), then(&HttpSession::on_written));
  }

  void on_written() {
    piece_.clear();
    if (sent_ < size_) {
      write_piece();
      return;
    }
    piece_.shrink_to_fit();
    response_ = {};
    file_ = {};
    if (keep_alive_) {
      read_request();
    } else {
      allow(kRefusalTime);
      stream_.finish(then(&HttpSession::end));
    }
  }

  asio::any_io_executor door_;
  Stream stream_;
  Deadline deadline_;
  const NetworkDef* def_;
  std::shared_ptr<void> permit_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  bool keep_alive_ = false;
  Response response_;
  boost::beast::file file_;
  std::string piece_;
  std::uint64_t size_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace

void serve_http(tcp::socket socket, std::string peer, const NetworkDef& def, Permit permit) {
  std::make_shared<HttpSession>(std::move(socket), std::move(peer), def, std::move(permit))
      ->start();
}

}  // namespace retick::host
