#include "sim/state/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/base/sort.hpp"
#include "sim/base/xxh3.hpp"

namespace retick::detail {
namespace {

constexpr std::array<std::uint8_t, 3> kMagic{'R', 'T', 'S'};
constexpr std::size_t kLengthOffset = 8;
constexpr std::size_t kHeaderBytes = 16;
constexpr std::size_t kChecksumBytes = 8;

/// The same element of every row.
template <class Byte>
struct Column {
  Byte* first;
  std::size_t step;
  std::size_t size;
  std::size_t rows;

  [[nodiscard]] Byte* at(std::size_t row) const { return first + row * step; }
};

/// Visits the columns of the keys and then those of the values, until `visit` returns false.
template <class Byte, class Visit>
bool for_each_column(const TableImage& table, Byte* keys, Byte* values, Visit visit) {
  const std::size_t rows = table.keys.size();
  for (std::size_t word = 0; word < table.key_words; ++word) {
    if (!visit(Column<Byte>{keys + 8 * word, sizeof(Key), 8, rows})) {
      return false;
    }
  }
  for (const Field& field : table.layout.fields()) {
    const std::size_t size = size_of(field.type);
    for (std::size_t i = 0; i < field.count; ++i, values += size) {
      if (!visit(Column<Byte>{values, table.layout.size(), size, rows})) {
        return false;
      }
    }
  }
  return true;
}

void put(Bytes& out, std::uint64_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    out.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
  }
}

void put(Bytes& out, const std::string& text) {
  put(out, text.size(), 1);
  out.insert(out.end(), text.begin(), text.end());
}

/// A bit for each row that differs from the one before, then those rows' values one byte plane at a
/// time. Alike bodies cost a bit a field, and the planes of floats deflate well.
void put(Bytes& out, const Column<const std::uint8_t>& column, std::vector<std::uint64_t>& fresh) {
  const std::size_t bits = out.size();
  out.resize(bits + (column.rows + 7) / 8);
  fresh.clear();
  std::uint64_t previous = 0;
  for (std::size_t row = 0; row < column.rows; ++row) {
    std::uint64_t value = 0;
    std::memcpy(&value, column.at(row), column.size);
    if (value != previous) {
      out[bits + row / 8] |= static_cast<std::uint8_t>(1U << (row % 8));
      fresh.push_back(previous = value);
    }
  }
  for (std::size_t plane = 0; plane < column.size; ++plane) {
    for (const std::uint64_t value : fresh) {
      out.push_back(static_cast<std::uint8_t>(value >> (8 * plane)));
    }
  }
}

/// Reads past the end give zeros and set `failed`.
struct Reader {
  ByteView rest;
  bool failed = false;

  ByteView take(std::uint64_t size) {
    failed = failed || size > rest.size();
    const ByteView taken = rest.first(failed ? 0 : static_cast<std::size_t>(size));
    rest = rest.subspan(taken.size());
    return taken;
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    std::size_t shift = 0;
    for (const std::uint8_t byte : take(size)) {
      value |= std::uint64_t{byte} << shift;
      shift += 8;
    }
    return value;
  }

  std::string text() {
    const ByteView bytes = take(number(1));
    return {bytes.begin(), bytes.end()};
  }

  bool column(const Column<std::uint8_t>& column) {
    const ByteView bits = take((column.rows + 7) / 8);
    std::size_t count = 0;
    for (const std::uint8_t byte : bits) {
      count += static_cast<std::size_t>(std::popcount(byte));
    }
    const ByteView planes = take(std::uint64_t{count} * column.size);
    std::array<std::uint8_t, 8> value{};
    for (std::size_t row = 0, next = 0; row < column.rows && !failed; ++row) {
      if ((bits[row / 8] >> (row % 8) & 1U) != 0) {
        for (std::size_t plane = 0; plane < column.size; ++plane) {
          value[plane] = planes[plane * count + next];
        }
        ++next;
      }
      std::memcpy(column.at(row), value.data(), column.size);
    }
    return !failed;
  }
};

Error damaged(const std::string& cause) { return {ErrorCode::Damaged, "snapshot: " + cause}; }

Error damaged(const TableImage& table, const std::string& cause) {
  return damaged("table \"" + table.name + "\": " + cause);
}

Status read_layout(Reader& in, TableImage& table) {
  std::vector<Field> fields;
  for (std::uint64_t left = in.number(2); left > 0 && !in.failed; --left) {
    Field& field = fields.emplace_back();
    field.name = in.text();
    field.type = static_cast<FieldType>(in.number(1));
    field.count = static_cast<std::uint16_t>(in.number(2));
  }
  table.layout = std::move(fields);
  const Status valid = table.layout.validate();
  return valid ? valid : damaged(table, valid.error().message);
}

Status read_table(Reader& in, TableImage& table) {
  table.name = in.text();
  table.key_words = static_cast<std::uint32_t>(in.number(1));
  RETICK_TRY(read_layout(in, table));
  const std::uint64_t rows = in.number(4);
  // Keys are distinct, so a row takes a key word at least, and a bit for each 8 bytes of its value.
  // That bounds what a short file can make us allocate.
  const std::uint64_t least = 8 * (rows - 1) + rows * table.layout.size() / 64;
  if (table.key_words < 1 || table.key_words > 3 || rows == 0 || least > in.rest.size()) {
    return damaged(table, "its header does not fit its contents");
  }
  table.keys.resize(static_cast<std::size_t>(rows));
  table.values.resize(static_cast<std::size_t>(rows * table.layout.size()));
  if (!for_each_column(table, reinterpret_cast<std::uint8_t*>(table.keys.data()),
                       table.values.data(), [&](const auto& c) { return in.column(c); })) {
    return damaged(table, "a column is cut off");
  }
  Bytes stored(table.layout.size());
  for (std::size_t row = 0; row < rows; ++row) {
    if (row > 0 && !(table.keys[row - 1] < table.keys[row])) {
      return damaged(table, "its keys are out of order");
    }
    if (const Status valid = table.layout.check(table.value(row)); !valid) {
      return damaged(table, valid.error().message);
    }
    std::ranges::copy(table.value(row), stored.begin());
    table.layout.canonicalize(stored);
    if (!std::ranges::equal(stored, table.value(row))) {
      return damaged(table, "it holds a negative zero or a subnormal number");
    }
  }
  return {};
}

Status check_envelope(ByteView bytes) {
  if (bytes.size() < kHeaderBytes + kChecksumBytes) {
    return damaged("cut off: " + std::to_string(bytes.size()) + " bytes are less than a header");
  }
  if (!std::ranges::equal(bytes.subspan(1, 3), kMagic)) {
    return damaged("not a Retick snapshot");
  }
  if (bytes[0] != kSnapshotFormat) {
    return Error{ErrorCode::Unsupported, "snapshot: format " + std::to_string(bytes[0]) +
                                             " is unknown to this release, which writes format " +
                                             std::to_string(kSnapshotFormat)};
  }
  const std::uint64_t length = Reader{bytes.subspan(kLengthOffset)}.number(8);
  if (length != bytes.size()) {
    return damaged(std::string(length > bytes.size() ? "cut off" : "too long") + ": it has " +
                   std::to_string(bytes.size()) + " bytes, and its header says " +
                   std::to_string(length));
  }
  if (Reader{bytes.last(kChecksumBytes)}.number(kChecksumBytes) !=
      xxh3(bytes.data(), bytes.size() - kChecksumBytes)) {
    return damaged("the checksum does not match the contents");
  }
  return {};
}

}  // namespace

TableImage& add_table(Image& image, const std::string& name, std::uint32_t key_words,
                      const Layout& layout) {
  const auto place = std::ranges::upper_bound(image, name, {}, &TableImage::name);
  return *image.insert(place, {name, key_words, layout, {}, {}});
}

Image capture(const Store& store) {
  Image image;
  std::vector<Slot> slots;
  for (const auto& table : store.tables()) {
    if (table->size() == 0) {
      continue;
    }
    const Rows& rows = table->rows();
    slots.clear();
    table->for_each([&](Slot slot) { slots.push_back(slot); });
    sort_items(slots, [&](Slot a, Slot b) { return rows.key(a) < rows.key(b); });
    TableImage& out = add_table(image, table->name(), rows.key_words(), table->layout());
    out.keys.reserve(slots.size());
    out.values.reserve(slots.size() * table->layout().size());
    for (const Slot slot : slots) {
      const ByteView value = table->bytes(slot);
      out.keys.push_back(rows.key(slot));
      out.values.insert(out.values.end(), value.begin(), value.end());
    }
  }
  return image;
}

Bytes encode_snapshot(const Image& image, std::uint32_t simulation_version) {
  Bytes out{kSnapshotFormat, kMagic[0], kMagic[1], kMagic[2]};
  put(out, simulation_version, 4);
  put(out, 0, 8);
  put(out, image.size(), 2);
  std::vector<std::uint64_t> scratch;
  for (const TableImage& table : image) {
    put(out, table.name);
    put(out, table.key_words, 1);
    put(out, table.layout.fields().size(), 2);
    for (const Field& field : table.layout.fields()) {
      put(out, field.name);
      put(out, static_cast<std::uint8_t>(field.type), 1);
      put(out, field.count, 2);
    }
    put(out, table.keys.size(), 4);
    for_each_column(table, reinterpret_cast<const std::uint8_t*>(table.keys.data()),
                    table.values.data(), [&](const auto& column) {
                      put(out, column, scratch);
                      return true;
                    });
  }
  const std::uint64_t length = out.size() + kChecksumBytes;
  std::memcpy(out.data() + kLengthOffset, &length, sizeof length);
  put(out, xxh3(out.data(), out.size()), kChecksumBytes);
  return out;
}

Result<Image> decode_snapshot(ByteView bytes) {
  RETICK_TRY(check_envelope(bytes));
  Reader in{bytes.subspan(kHeaderBytes, bytes.size() - kHeaderBytes - kChecksumBytes)};
  Image image;
  for (std::uint64_t left = in.number(2); left > 0; --left) {
    RETICK_TRY(read_table(in, image.emplace_back()));
    if (image.size() > 1 && image[image.size() - 2].name >= image.back().name) {
      return damaged("its tables are out of order");
    }
  }
  if (in.failed || !in.rest.empty()) {
    return damaged("its tables do not fill it");
  }
  return image;
}

}  // namespace retick::detail
