// Naming the first record and field in which two snapshots differ.
#include <algorithm>

#include "sim/world/arguments.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/world.hpp"

namespace retick {

using detail::Image;
using detail::TableImage;

namespace {

Difference only_in(bool left, const TableImage& table, std::size_t row) {
  return {.record = table.name,
          .key = detail::format_key(table.name, table.keys[row]),
          .left = left ? "present" : "absent",
          .right = left ? "absent" : "present"};
}

/// Fields that only one side has, as after an upgrade, are not compared.
std::optional<Difference> compare_row(const TableImage& left, const TableImage& right,
                                      std::size_t row) {
  const auto bytes = [row](const TableImage& table, std::size_t field) {
    const std::uint32_t first = table.layout.offset(field);
    return table.value(row).subspan(first, table.layout.offset(field + 1) - first);
  };
  const std::span<const Field> theirs = right.layout.fields();
  for (std::size_t i = 0; i < left.layout.fields().size(); ++i) {
    const Field& field = left.layout.fields()[i];
    const auto j = static_cast<std::size_t>(std::ranges::find(theirs, field) - theirs.begin());
    if (j < theirs.size() && !std::ranges::equal(bytes(left, i), bytes(right, j))) {
      return Difference{left.name, detail::format_key(left.name, left.keys[row]), field.name,
                        left.layout.format(left.value(row), i),
                        right.layout.format(right.value(row), j)};
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare_tables(const TableImage& left, const TableImage& right) {
  for (std::size_t row = 0; row < left.keys.size() || row < right.keys.size(); ++row) {
    if (row == left.keys.size() || row == right.keys.size() || left.keys[row] != right.keys[row]) {
      const bool in_left =
          row == right.keys.size() || (row < left.keys.size() && left.keys[row] < right.keys[row]);
      return only_in(in_left, in_left ? left : right, row);
    }
    if (!std::ranges::equal(left.value(row), right.value(row))) {
      if (std::optional<Difference> difference = compare_row(left, right, row)) {
        return difference;
      }
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare(const Image& left, const Image& right) {
  for (std::size_t i = 0; i < left.size() || i < right.size(); ++i) {
    if (i == left.size() || i == right.size() || left[i].name != right[i].name) {
      const bool in_left = i == right.size() || (i < left.size() && left[i].name < right[i].name);
      return only_in(in_left, in_left ? left[i] : right[i], 0);
    }
    if (std::optional<Difference> difference = compare_tables(left[i], right[i])) {
      return difference;
    }
  }
  return std::nullopt;
}

}  // namespace

Result<std::optional<Difference>> diff_snapshots(ByteView left, ByteView right) {
  const Result<Image> left_image = detail::decode_snapshot(left);
  RETICK_TRY(left_image);
  const Result<Image> right_image = detail::decode_snapshot(right);
  RETICK_TRY(right_image);
  return compare(*left_image, *right_image);
}

}  // namespace retick
