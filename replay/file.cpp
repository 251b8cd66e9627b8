#include "replay/file.hpp"

#include <cerrno>
#include <system_error>

#include "protocol/zlib.hpp"

namespace retick::replay {
namespace {

Bytes inflate_stream(ByteView stream, std::uint32_t size) {
  return inflate_bytes({Bytes(stream.begin(), stream.end()), size});
}

}  // namespace

Result<ByteView> MemorySource::read(std::uint64_t offset, std::uint32_t size) {
  return bytes_.subspan(static_cast<std::size_t>(offset), size);
}

Result<Bytes> MemorySource::inflate(std::uint64_t /*offset*/, ByteView stream, std::uint32_t size) {
  return inflate_stream(stream, size);
}

Result<std::unique_ptr<FileSource>> FileSource::open(const std::filesystem::path& path) {
  auto source = std::make_unique<FileSource>();
  std::error_code error;
  source->size_ = std::filesystem::file_size(path, error);
  if (error) {
    return Error{ErrorCode::Io, error.message()};
  }
  source->file_.open(path, std::ios::binary);
  if (!source->file_) {
    return Error{ErrorCode::Io, std::generic_category().message(errno)};
  }
  RETICK_TRY(source->reader_.open());
  return source;
}

Result<ByteView> FileSource::read(std::uint64_t offset, std::uint32_t size) {
  buffer_.resize(size);
  file_.clear();
  if (!file_.seekg(static_cast<std::streamoff>(offset))
           .read(reinterpret_cast<char*>(buffer_.data()), size)) {
    return Error{ErrorCode::Io, "byte " + grouped(offset) + " cannot be read"};
  }
  return ByteView(buffer_);
}

Result<Bytes> FileSource::inflate(std::uint64_t /*offset*/, ByteView stream, std::uint32_t size) {
  return inflate_stream(stream, size);
}

}  // namespace retick::replay
