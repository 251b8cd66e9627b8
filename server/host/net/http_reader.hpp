// Feeds one of Beast's HTTP parsers from a Stream.
#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <utility>

#include "server/host/net/stream.hpp"

namespace retick::host {

/// Reads all of a request, or the header of a response. What comes after it stays in `buffer`.
template <bool IsRequest>
void read_http(Stream& stream, boost::beast::flat_buffer& buffer,
               boost::beast::http::basic_parser<IsRequest>& parser, Completion done) {
  constexpr std::size_t kReadBytes = 4096;
  const auto whole = [&] { return IsRequest ? parser.is_done() : parser.is_header_done(); };
  error_code error;
  while (!error && !whole() && buffer.size() > 0) {
    buffer.consume(parser.put(asio::const_buffer(buffer.data()), error));
  }
  if (error == boost::beast::http::error::need_more) {
    error = {};
  }
  if (error || whole()) {
    done(error, 0);
    return;
  }
  stream.read(buffer.prepare(kReadBytes), [&stream, &buffer, &parser, done = std::move(done)](
                                              error_code failure, std::size_t bytes) mutable {
    buffer.commit(bytes);
    if (failure) {
      done(failure, 0);
    } else {
      read_http(stream, buffer, parser, std::move(done));
    }
  });
}

}  // namespace retick::host
