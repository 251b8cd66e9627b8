#include "cli/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "protocol/text.hpp"

namespace retick::cli {

OutputFile::OutputFile(std::filesystem::path path, bool force) : path_(std::move(path)) {
  if (path_ == "-") {
    return;
  }
  std::error_code unused;
  const std::filesystem::file_status found = status(path_, unused);
  if (exists(found) && !(force && is_regular_file(found))) {
    throw std::runtime_error(printable(path_.string()) +
                             (is_regular_file(found) ? " is already there; --force replaces it"
                                                     : " is not a regular file"));
  }
  part_ = path_.string() + "." + std::to_string(getpid()) + ".part";
  file_.open(part_, std::ios::binary);
  check();
}

OutputFile::~OutputFile() {
  std::error_code unused;
  std::filesystem::remove(part_, unused);
}

void OutputFile::write(std::string_view text) {
  stream() << text;
  check();
}

void OutputFile::write(ByteView bytes) {
  write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void OutputFile::finish() {
  stream().flush();
  check();
  if (!part_.empty()) {
    file_.close();
    check();
    std::filesystem::rename(part_, path_);
  }
}

void OutputFile::check() {
  if (!stream()) {
    throw std::runtime_error(printable(path_.string()) +
                             " cannot be written: " + std::generic_category().message(errno));
  }
}

std::ostream& OutputFile::stream() { return part_.empty() ? std::cout : file_; }

}  // namespace retick::cli
