// What every geometry block has, and the envelope of its bytes.
//
//   u32 version   u32 ShapeKind   u64 XXH3 of the rest   the kind's own fields, little-endian
//
// The bytes hold what defines the shape. What only makes it fast, such as a tree's boxes, is
// derived when they are loaded, so that it cannot be inconsistent and need not be sent.
#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/geometry/collider.hpp"

namespace retick::detail {

inline constexpr std::uint32_t kBlockVersion = 1;
inline constexpr std::size_t kBlockHeaderSize = 16;

struct Block : std::enable_shared_from_this<Block> {
  ShapeKind kind = ShapeKind::Hull;
  Bytes bytes;
  std::uint64_t hash = 0;
  LocalBounds bounds;
  float radius = 0;  ///< From the origin to the farthest point.

  void adopt(ShapeKind block_kind, ByteView block_bytes);
  void enclose(const Vec3& point) {
    bounds.grow(point);
    radius = max(radius, length(point));
  }
};

/// Turns -0 and subnormals into 0, as everything stored must be.
inline float storable(float x) { return abs(x) < 1e-30F ? 0.0F : x; }
inline Vec3 storable(const Vec3& v) { return {storable(v.x), storable(v.y), storable(v.z)}; }

/// False for NaN too.
inline bool within_limits(float x) { return abs(x) <= kMaxShapeSize; }
inline bool within_limits(const Vec3& v) {
  return within_limits(v.x) && within_limits(v.y) && within_limits(v.z);
}

/// Names the first point that is not finite or too far out, as "<what> <index> is ...".
Status check_points(const char* what, std::span<const Vec3> points);

Error invalid_geometry(std::string message);
Error damaged_block(ShapeKind kind, const char* cause);

class BlockWriter {
 public:
  explicit BlockWriter(ShapeKind kind);

  /// T has no padding.
  template <class T>
  void put(const T& value) {
    append(&value, sizeof(T));
  }
  template <class T>
  void put_all(const std::vector<T>& values) {
    append(values.data(), values.size() * sizeof(T));
  }

  Bytes finish() &&;

 private:
  void append(const void* data, std::size_t size);

  Bytes bytes_;
};

/// Writes the checksum of a block's fields into its header.
void seal_block(Bytes& bytes);
/// Checks the version and the checksum, and gives the kind.
Result<ShapeKind> block_kind(ByteView bytes);
Status check_envelope(ByteView bytes, ShapeKind expected);

/// Reads the fields of a block whose envelope is checked. Past the end it reads zeros and nothing.
class BlockReader {
 public:
  explicit BlockReader(ByteView bytes) : rest_(bytes.subspan(kBlockHeaderSize)) {}

  template <class T>
  T get() {
    const std::vector<T> one = get_all<T>(1);
    return one.empty() ? T{} : one[0];
  }

  template <class T>
  std::vector<T> get_all(std::uint64_t count) {
    cut_off_ = cut_off_ || count > rest_.size() / sizeof(T);
    if (cut_off_ || count == 0) {
      return {};
    }
    std::vector<T> values(static_cast<std::size_t>(count));
    std::memcpy(static_cast<void*>(values.data()), rest_.data(), values.size() * sizeof(T));
    rest_ = rest_.subspan(values.size() * sizeof(T));
    return values;
  }

  /// Whether the fields filled the block exactly.
  [[nodiscard]] bool finished() const { return !cut_off_ && rest_.empty(); }

 private:
  ByteView rest_;
  bool cut_off_ = false;
};

}  // namespace retick::detail
