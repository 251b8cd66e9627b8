// One HTTP connection: the page, /healthz, and the upgrade at /rooms/NAME.
#include "server/host/http_session.hpp"

#include <boost/asio/dispatch.hpp>
#include <boost/beast/core/buffers_generator.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/file_body.hpp>
#include <boost/beast/http/message_generator.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "server/host/paths.hpp"
#include "server/host/web_socket_open.hpp"

namespace retick::host {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using boost::system::error_code;

constexpr std::string_view kRoomsPrefix = "/rooms/";
constexpr Duration kAnswerTime = std::chrono::minutes(5);  ///< A large file on a slow link.
constexpr Duration kRefusalTime = std::chrono::seconds(1);

class HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(boost::asio::ip::tcp::socket socket, const HostDef& def, Rooms& rooms,
              std::shared_ptr<void> permit)
      : stream_(std::move(socket)), def_(&def), rooms_(&rooms), permit_(std::move(permit)) {}

  void start() {
    boost::asio::dispatch(stream_.get_executor(), [self = shared_from_this()] { self->read(); });
  }

 private:
  void read() {
    request_ = {};
    stream_.expires_after(permit_ ? def_->limits.handshake : kRefusalTime);
    http::async_read(
        stream_, buffer_, request_,
        [self = shared_from_this()](error_code e, std::size_t /*size*/) { self->on_read(e); });
  }

  void on_read(error_code error) {
    if (!error && permit_) {
      route();
      return;
    }
    request_.keep_alive(false);
    if (!error) {
      reply(http::status::service_unavailable, "the server has reached its limit of " +
                                                   std::to_string(def_->max_connections) +
                                                   " connections");
    } else if (error != http::error::end_of_stream &&
               error.category() == make_error_code(http::error::bad_method).category()) {
      reply(http::status::bad_request, "not a request that this server takes: " + error.message());
    }
  }

  void route() {
    const std::string_view target = request_.target();
    const std::string_view path = target.substr(0, target.find('?'));
    if (request_.method() != http::verb::get && request_.method() != http::verb::head) {
      reply(http::status::method_not_allowed, "only GET and HEAD are allowed");
    } else if (path == "/healthz") {
      reply(http::status::ok, "ok");
    } else if (path.starts_with(kRoomsPrefix)) {
      enter_room(path.substr(kRoomsPrefix.size()));
    } else if (beast::websocket::is_upgrade(request_)) {
      reply(http::status::not_found, "rooms are at /rooms/NAME");
    } else {
      send_file(path);
    }
  }

  void enter_room(std::string_view encoded_name) {
    const Result<std::string> name = room_name(encoded_name);
    if (!name) {
      reply(http::status::bad_request, name.error().message);
    } else if (!beast::websocket::is_upgrade(request_)) {
      reply(http::status::upgrade_required, "a room takes WebSocket connections only");
    } else {
      accept_web_socket(stream_.release_socket(), request_, def_->limits, std::move(permit_),
                        [rooms = rooms_, name = *name](Result<std::shared_ptr<WebSocket>> socket) {
                          if (socket) {
                            rooms->enter(name, *socket);
                          }
                        });
    }
  }

  void send_file(std::string_view path) {
    const std::optional<std::filesystem::path> file = page_file(def_->page, path);
    http::response<http::file_body> response(http::status::ok, request_.version());
    error_code error;
    if (file) {
      response.body().open(file->string().c_str(), beast::file_mode::scan, error);
    }
    if (!file || error) {
      reply(http::status::not_found, def_->page.empty() ? "this server has no page" : "not found");
    } else {
      send(std::move(response), mime_type(*file));
    }
  }

  void reply(http::status status, const std::string& line) {
    http::response<http::string_body> response(status, request_.version(), line + "\n");
    if (status == http::status::method_not_allowed) {
      response.set(http::field::allow, "GET, HEAD");
    } else if (status == http::status::upgrade_required) {
      response.set(http::field::upgrade, "websocket");
    }
    send(std::move(response), "text/plain; charset=utf-8");
  }

  template <class Body>
  void send(http::response<Body> response, std::string_view type) {
    response.set(http::field::content_type, type);
    response.set("X-Content-Type-Options", "nosniff");
    // A page that is older than its server would be refused at the handshake.
    response.set(http::field::cache_control, "no-cache");
    response.keep_alive(request_.keep_alive());
    response.prepare_payload();
    if (request_.method() == http::verb::head) {
      write(http::response<http::empty_body>(std::move(response.base())));
    } else {
      write(std::move(response));
    }
  }

  void write(http::message_generator message) {
    stream_.expires_after(kAnswerTime);
    beast::async_write(stream_, std::move(message),
                       [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                         if (!error && self->request_.keep_alive()) {
                           self->read();
                         }
                       });
  }

  beast::tcp_stream stream_;
  const HostDef* def_;
  Rooms* rooms_;
  std::shared_ptr<void> permit_;
  beast::flat_buffer buffer_;
  Request request_;
};

}  // namespace

void serve_http(boost::asio::ip::tcp::socket socket, const HostDef& def, Rooms& rooms,
                std::shared_ptr<void> permit) {
  std::make_shared<HttpSession>(std::move(socket), def, rooms, std::move(permit))->start();
}

}  // namespace retick::host
