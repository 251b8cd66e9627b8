// The sources of a native program, which reads and inflates without waiting.
#pragma once

#include <filesystem>
#include <fstream>
#include <memory>

#include "replay/reader.hpp"

namespace retick::replay {

/// The bytes must outlive it.
class MemorySource final : public Source {
 public:
  explicit MemorySource(ByteView bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  Result<ByteView> read(std::uint64_t offset, std::uint32_t size) override;
  Result<Bytes> inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) override;

 private:
  ByteView bytes_;
};

/// A file that is still being written is read as far as it went when it was opened.
class FileSource final : public Source {
 public:
  /// Opens the reader too. An error does not name the file.
  static Result<std::unique_ptr<FileSource>> open(const std::filesystem::path& path);

  ReplayReader& reader() { return reader_; }

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  Result<ByteView> read(std::uint64_t offset, std::uint32_t size) override;
  Result<Bytes> inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) override;

 private:
  std::ifstream file_;
  std::uint64_t size_ = 0;
  Bytes buffer_;
  ReplayReader reader_{*this};
};

}  // namespace retick::replay
