// The one stream that Beast is compiled for: a TCP socket, with or without TLS.
#include "server/host/net/stream.hpp"

#include <unistd.h>

#include <algorithm>
#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>

#include "server/host/clock.hpp"

namespace retick::host {
namespace {

constexpr std::size_t kTlsRecordBytes = 16'384;

}  // namespace

Stream Stream::moved_to(const executor_type& executor) {
  Stream moved{tcp::socket(executor)};
  error_code error;
  const tcp protocol = socket_.local_endpoint(error).protocol();
  if (const int descriptor = socket_.release(error); !error) {
    if (moved.socket_.assign(protocol, descriptor, error)) {
      ::close(descriptor);
    }
  }
  moved.tls_ = std::move(tls_);
  return moved;
}

void Stream::connect(const tcp::resolver::results_type& endpoints, const TlsContext& tls,
                     const std::string& server_name, Completion done) {
  asio::async_connect(socket_, endpoints,
                      [this, tls, server_name, done = std::move(done)](
                          error_code error, const tcp::endpoint& /*chosen*/) mutable {
                        if (error) {
                          done(error, 0);
                        } else {
                          open(tls, server_name, std::move(done));
                        }
                      });
}

void Stream::open(const TlsContext& tls, const std::string& server_name, Completion done) {
  error_code error;
  error = socket_.set_option(tcp::no_delay(true), error);
  error = socket_.non_blocking(true, error);
  if (error || !tls) {
    complete(std::move(done), error, 0);
    return;
  }
  tls_ = std::make_unique<TlsSession>(tls, socket_.native_handle(), server_name);
  repeat_tls([this] { return tls_->handshake(); }, std::move(done));
}

void Stream::read(asio::mutable_buffer into, Completion done) {
  if (!may_read()) {
    complete(std::move(done), asio::error::message_size, 0);
  } else if (tls_ && into.size() > 0) {
    const auto attempt = [this, into] {
      const TlsSession::Step step = tls_->read(into.data(), into.size());
      bytes_read_ += step.bytes;
      return step;
    };
    repeat_tls(attempt, std::move(done));
  } else {
    socket_.async_read_some(
        into, [this, done = std::move(done)](error_code error, std::size_t bytes) mutable {
          bytes_read_ += bytes;
          done(error, bytes);
        });
  }
}

void Stream::write(asio::const_buffer from, Completion done) {
  if (tls_ && from.size() > 0) {
    repeat_tls([this, from] { return tls_->write(from.data(), from.size()); }, std::move(done));
  } else {
    write_rest(from, std::move(done));
  }
}

void Stream::finish(Completion done) {
  if (tls_ && socket_.is_open()) {
    tls_->finish();
  }
  error_code ignored;
  ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
  tls_.reset();
  gathered_.resize(kTlsRecordBytes);
  discard_until_end(std::move(done));
}

void Stream::close() {
  error_code ignored;
  ignored = socket_.close(ignored);
}

std::string Stream::describe(error_code error) const {
  return tls_ && !tls_->failure().empty() ? "TLS: " + tls_->failure() : error.message();
}

asio::mutable_buffer Stream::gather(std::size_t bytes) {
  const std::size_t start = gathered_.size();
  gathered_.resize(std::min(start + bytes, std::max(start, kTlsRecordBytes)));
  return asio::buffer(gathered_) + start;
}

void Stream::write_gathered(std::size_t newest_bytes, Completion done) {
  if (more_writes_ && gathered_.size() < kTlsRecordBytes) {
    complete(std::move(done), {}, newest_bytes);
    return;
  }
  write(asio::buffer(gathered_), [this, newest_bytes, done = std::move(done)](
                                     error_code error, std::size_t /*bytes*/) mutable {
    gathered_.clear();
    done(error, error ? 0 : newest_bytes);
  });
}

void Stream::write_rest(asio::const_buffer rest, Completion done) {
  socket_.async_write_some(
      rest, [this, rest, done = std::move(done)](error_code error, std::size_t bytes) mutable {
        if (error || bytes == rest.size()) {
          done(error, bytes);
        } else {
          write_rest(rest + bytes, std::move(done));
        }
      });
}

void Stream::discard_until_end(Completion done) {
  read(asio::buffer(gathered_),
       [this, done = std::move(done)](error_code error, std::size_t /*bytes*/) mutable {
         if (error) {
           close();
           done({}, 0);
         } else {
           discard_until_end(std::move(done));
         }
       });
}

// Looks at the clock only once for each second's worth of bytes.
bool Stream::may_read() {
  if (read_limit_ == 0 || bytes_read_ <= read_limit_) {
    return true;
  }
  bytes_read_ = 0;
  const Time time = now();
  return time - std::exchange(counted_since_, time) >= std::chrono::seconds(1);
}

template <class Attempt>
void Stream::repeat_tls(Attempt attempt, Completion done) {
  using enum TlsSession::Outcome;
  // The descriptor of a closed socket may belong to another connection by now.
  if (!socket_.is_open() || !tls_) {
    complete(std::move(done), asio::error::operation_aborted, 0);
    return;
  }
  const TlsSession::Step step = attempt();
  if (step.outcome == AwaitReadable || step.outcome == AwaitWritable) {
    Completion again = [this, attempt, done = std::move(done)](error_code error,
                                                               std::size_t /*bytes*/) mutable {
      if (error) {
        done(error, 0);
      } else {
        repeat_tls(attempt, std::move(done));
      }
    };
    socket_.async_wait(
        step.outcome == AwaitReadable ? tcp::socket::wait_read : tcp::socket::wait_write,
        [again = std::move(again)](error_code error) mutable { again(error, 0); });
  } else if (step.outcome == Done) {
    complete(std::move(done), {}, step.bytes);
  } else {
    complete(std::move(done),
             step.outcome == Ended ? error_code(asio::error::eof)
                                   : error_code(asio::error::connection_aborted),
             0);
  }
}

void Stream::complete(Completion done, error_code error, std::size_t bytes) {
  asio::post(get_executor(),
             [done = std::move(done), error, bytes]() mutable { done(error, bytes); });
}

}  // namespace retick::host
