// TLS on a non-blocking socket, through OpenSSL.
#include "server/host/net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509_vfy.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "server/host/crypto.hpp"

namespace retick::host {
namespace {

/// The first cause in this thread's queue of errors, which is left empty.
std::string take_openssl_error() {
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (code == 0 || ERR_SYSTEM_ERROR(code)) {
    return std::generic_category().message(code == 0 ? errno : ERR_GET_REASON(code));
  }
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "an unknown error of TLS";
}

Error unusable(const std::string& what, const std::filesystem::path& file) {
  return {ErrorCode::Io,
          "cannot use " + file.string() + " as " + what + " in PEM: " + take_openssl_error()};
}

TlsContext new_context(const SSL_METHOD* method) {
  start_openssl();
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes to sockets without MSG_NOSIGNAL.
  TlsContext context(SSL_CTX_new(method), SSL_CTX_free);
  RETICK_CHECK(context != nullptr);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  // HTTP and WebSocket mark their own ends, so a connection that is cut off is still noticed.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(context.get(), 1);
  return context;
}

/// A static OpenSSL would look in a folder of the machine that built it.
std::filesystem::path system_authorities() {
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0') {
    return named;
  }
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem"}) {
    if (std::error_code error; std::filesystem::exists(file, error)) {
      return file;
    }
  }
  return "/etc/ssl/cert.pem";
}

}  // namespace

Result<TlsContext> tls_server(const std::filesystem::path& certificate,
                              const std::filesystem::path& key) {
  TlsContext context = new_context(TLS_server_method());
  // Sessions resume from tickets, which cost the server no memory.
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  // An encrypted key fails, where OpenSSL would wait for a password from the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1) {
    return unusable("a certificate", certificate);
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return unusable("the certificate's unencrypted key", key);
  }
  return context;
}

Result<TlsContext> tls_client(const std::filesystem::path& authorities) {
  TlsContext context = new_context(TLS_client_method());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  const std::filesystem::path file = authorities.empty() ? system_authorities() : authorities;
  if (SSL_CTX_load_verify_file(context.get(), file.c_str()) != 1) {
    return unusable("certificate authorities", file);
  }
  return context;
}

TlsSession::TlsSession(const TlsContext& context, int socket, const std::string& server_name)
    : ssl_(SSL_new(context.get()), SSL_free) {
  RETICK_CHECK(ssl_ != nullptr && SSL_set_fd(ssl_.get(), socket) == 1);
  if (server_name.empty()) {
    SSL_set_accept_state(ssl_.get());
    return;
  }
  SSL_set_connect_state(ssl_.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), server_name.c_str()) != 1) {
    RETICK_CHECK(SSL_set1_host(ssl_.get(), server_name.c_str()) == 1);
    SSL_set_tlsext_host_name(ssl_.get(), server_name.c_str());
  }
}

TlsSession::Step TlsSession::handshake() {
  ERR_clear_error();
  return outcome_of(SSL_do_handshake(ssl_.get()), 0);
}

TlsSession::Step TlsSession::read(void* into, std::size_t size) {
  ERR_clear_error();
  std::size_t bytes = 0;
  const int result = SSL_read_ex(ssl_.get(), into, size, &bytes);
  return outcome_of(result, bytes);
}

TlsSession::Step TlsSession::write(const void* from, std::size_t size) {
  ERR_clear_error();
  std::size_t bytes = 0;
  const int result = SSL_write_ex(ssl_.get(), from, size, &bytes);
  return outcome_of(result, bytes);
}

void TlsSession::finish() {
  if (failure_.empty()) {
    SSL_shutdown(ssl_.get());
  }
}

TlsSession::Step TlsSession::outcome_of(int result, std::size_t bytes) {
  switch (SSL_get_error(ssl_.get(), result)) {
    case SSL_ERROR_NONE:
      return {Outcome::Done, bytes};
    case SSL_ERROR_WANT_READ:
      return {Outcome::AwaitReadable};
    case SSL_ERROR_WANT_WRITE:
      return {Outcome::AwaitWritable};
    case SSL_ERROR_ZERO_RETURN:
      return {Outcome::Ended};
    default:
      failure_ = take_openssl_error();
      if (const auto verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
        failure_ += std::string(": ") + X509_verify_cert_error_string(verdict);
      }
      return {Outcome::Failed};
  }
}

}  // namespace retick::host
