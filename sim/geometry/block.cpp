// Writes and checks the envelope of a geometry block.
#include "sim/geometry/block.hpp"

#include <utility>

#include "sim/base/xxh3.hpp"

namespace retick {
namespace detail {
namespace {

constexpr std::size_t kKindOffset = 4;
constexpr std::size_t kChecksumOffset = 8;

template <class T>
T read_at(ByteView bytes, std::size_t offset) {
  T value{};
  std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

std::uint64_t hash_of(ByteView bytes) { return xxh3(bytes.data(), bytes.size()); }

std::string name_of(ShapeKind kind) {
  if (kind == ShapeKind::Hull) {
    return "hull";
  }
  return kind == ShapeKind::Mesh ? "mesh" : "height field";
}

template <class Handle>
Result<Geometry> load(ByteView bytes) {
  Result<Handle> handle = Handle::from_bytes(bytes);
  RETICK_TRY(handle);
  return Geometry{*std::move(handle)};
}

}  // namespace

void Block::adopt(ShapeKind block_kind, ByteView block_bytes) {
  kind = block_kind;
  bytes.assign(block_bytes.begin(), block_bytes.end());
  hash = hash_of(bytes);
}

Error invalid_geometry(std::string message) {
  return {ErrorCode::InvalidArgument, std::move(message)};
}

Error damaged_block(ShapeKind kind, const char* cause) {
  return {ErrorCode::Damaged, "a " + name_of(kind) + "'s block is damaged: " + cause};
}

Status check_points(const char* what, std::span<const Vec3> points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!within_limits(points[i])) {
      return invalid_geometry(
          what + (" " + std::to_string(i)) +
          (is_finite(points[i]) ? " is more than 100000 m from the origin" : " is not finite"));
    }
  }
  return {};
}

BlockWriter::BlockWriter(ShapeKind kind) {
  put(kBlockVersion);
  put(kind);
  put(std::uint64_t{0});
}

void BlockWriter::append(const void* data, std::size_t size) {
  if (size > 0) {
    bytes_.resize(bytes_.size() + size);
    std::memcpy(&bytes_[bytes_.size() - size], data, size);
  }
}

Bytes BlockWriter::finish() && {
  seal_block(bytes_);
  return std::move(bytes_);
}

void seal_block(Bytes& bytes) {
  const std::uint64_t checksum = hash_of(ByteView(bytes).subspan(kBlockHeaderSize));
  std::memcpy(&bytes[kChecksumOffset], &checksum, sizeof(checksum));
}

Result<ShapeKind> block_kind(ByteView bytes) {
  if (bytes.size() < kBlockHeaderSize) {
    return Error{ErrorCode::Damaged, "a geometry block is cut off in its header"};
  }
  if (const auto version = read_at<std::uint32_t>(bytes, 0); version != kBlockVersion) {
    return Error{ErrorCode::Unsupported, "a geometry block has version " + std::to_string(version) +
                                             ", and this build reads version " +
                                             std::to_string(kBlockVersion)};
  }
  const auto kind = read_at<ShapeKind>(bytes, kKindOffset);
  if (!has_block(kind)) {
    return Error{ErrorCode::Damaged, "a geometry block is of an unknown kind"};
  }
  if (read_at<std::uint64_t>(bytes, kChecksumOffset) != hash_of(bytes.subspan(kBlockHeaderSize))) {
    return damaged_block(kind, "it is cut off or altered, for its checksum does not match");
  }
  return kind;
}

Status check_envelope(ByteView bytes, ShapeKind expected) {
  const Result<ShapeKind> kind = block_kind(bytes);
  RETICK_TRY(kind);
  if (*kind != expected) {
    return invalid_geometry("the block holds a " + name_of(*kind) + ", not a " + name_of(expected));
  }
  return {};
}

}  // namespace detail

ByteView GeometryBlock::bytes() const { return block_->bytes; }
std::uint64_t GeometryBlock::hash() const { return block_->hash; }

Result<Geometry> geometry_from_bytes(ByteView bytes) {
  const Result<detail::ShapeKind> kind = detail::block_kind(bytes);
  RETICK_TRY(kind);
  if (*kind == detail::ShapeKind::Hull) {
    return detail::load<Hull>(bytes);
  }
  return *kind == detail::ShapeKind::Mesh ? detail::load<Mesh>(bytes)
                                          : detail::load<HeightField>(bytes);
}

}  // namespace retick
