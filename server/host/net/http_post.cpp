// Sends one HTTP POST on a connection of its own.
#include "server/host/net/http_post.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <memory>
#include <optional>
#include <utility>

#include "server/host/net/deadline.hpp"
#include "server/host/net/http_reader.hpp"

namespace retick::host {
namespace {

class Poster : public std::enable_shared_from_this<Poster> {
 public:
  Poster(const asio::any_io_executor& executor, HttpPost post,
         std::function<void(Result<unsigned>)> done)
      : resolver_(executor),
        stream_(tcp::socket(executor)),
        deadline_(executor),
        post_(std::move(post)),
        done_(std::move(done)) {}

  void start() {
    deadline_.set(post_.timeout, [self = shared_from_this()] {
      self->end(Error{ErrorCode::Io, "no answer within " + seconds_text(self->post_.timeout)});
    });
    resolver_.async_resolve(
        post_.url.host, post_.url.port,
        [self = shared_from_this()](error_code error, const tcp::resolver::results_type& found) {
          if (self->may_go_on(error)) {
            self->stream_.connect(found, self->post_.tls, self->post_.url.host,
                                  self->then(&Poster::write));
          }
        });
  }

 private:
  bool may_go_on(error_code error) {
    if (error) {
      end(Error{ErrorCode::Io, stream_.describe(error)});
    }
    return done_ != nullptr;
  }

  Completion then(void (Poster::*next)()) {
    return [self = shared_from_this(), next](error_code error, std::size_t /*bytes*/) {
      if (self->may_go_on(error)) {
        (*self.*next)();
      }
    };
  }

  void write() {
    post_.headers.insert(post_.headers.begin(),
                         {{"Host", post_.url.authority},
                          {"Content-Length", std::to_string(post_.body.size())},
                          {"Connection", "close"}});
    post_.body.insert(0, http_head("POST " + post_.url.target + " HTTP/1.1", post_.headers));
    stream_.write(asio::buffer(post_.body), then(&Poster::read));
  }

  void read() { read_http(stream_, buffer_, parser_.emplace(), then(&Poster::on_answer)); }

  void on_answer() {
    if (const unsigned status = parser_->get().result_int(); status >= 200) {
      end(status);
    } else {
      read();  // An interim answer.
    }
  }

  void end(const Result<unsigned>& outcome) {
    deadline_.cancel();
    stream_.close();
    if (const auto done = std::exchange(done_, {})) {
      done(outcome);
    }
  }

  tcp::resolver resolver_;
  Stream stream_;
  Deadline deadline_;
  HttpPost post_;
  std::function<void(Result<unsigned>)> done_;
  boost::beast::flat_buffer buffer_;
  std::optional<boost::beast::http::response_parser<boost::beast::http::string_body>> parser_;
};

}  // namespace

void send_post(const asio::any_io_executor& executor, HttpPost post,
               std::function<void(Result<unsigned>)> done) {
  std::make_shared<Poster>(executor, std::move(post), std::move(done))->start();
}

}  // namespace retick::host
