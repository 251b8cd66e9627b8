// TLS on a non-blocking socket, through OpenSSL. A session knows no event loop, so a connection can
// shake hands on one thread and then move to its room's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "sim/base/result.hpp"

struct ssl_ctx_st;  // NOLINT(readability-identifier-naming)
struct ssl_st;      // NOLINT(readability-identifier-naming)

namespace retick::host {

/// Null for no TLS.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// Both files are PEM. The first holds the certificate and then its chain.
Result<TlsContext> tls_server(const std::filesystem::path& certificate,
                              const std::filesystem::path& key);
/// Trusts the authorities in a PEM file: this one, or else $SSL_CERT_FILE, or else the system's.
Result<TlsContext> tls_client(const std::filesystem::path& authorities = {});

class TlsSession {
 public:
  /// Unless it is Done, Ended or Failed, repeat the same call once the socket is ready.
  enum class Outcome : std::uint8_t { Done, AwaitReadable, AwaitWritable, Ended, Failed };
  struct Step {
    Outcome outcome{};
    std::size_t bytes = 0;
  };

  /// A client gives the name that the server's certificate must bear, and a server none.
  TlsSession(const TlsContext& context, int socket, const std::string& server_name);

  Step handshake();
  Step read(void* into, std::size_t size);
  Step write(const void* from, std::size_t size);
  /// Tells the other side that nothing follows, if the socket has room.
  void finish();
  /// Empty unless a step has Failed.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  Step outcome_of(int result, std::size_t bytes);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  std::string failure_;
};

}  // namespace retick::host
