#include "protocol/bundle.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>

#include "sim/base/xxh3.hpp"

namespace retick {
namespace {

constexpr std::string_view kMagic = "RTKG";
constexpr std::uint32_t kVersion = 1;
/// Four letters and a u32: the start of the file, and of each section.
constexpr std::size_t kHeadBytes = 8;
constexpr std::size_t kChecksumBytes = 8;

struct Section {
  std::string_view tag;
  ByteView Bundle::* contents;
};

constexpr std::array<Section, 4> kSections{{{"RULE", &Bundle::script},
                                            {"LEVL", &Bundle::levels},
                                            {"LINE", &Bundle::lines},
                                            {"SMAP", &Bundle::source_map}}};
constexpr std::string_view kBlockTag = "GEOM";

template <class T>
void append(Bytes& file, T number) {
  file.resize(file.size() + sizeof number);
  std::memcpy(file.data() + file.size() - sizeof number, &number, sizeof number);
}

template <class T>
T number_at(ByteView bytes, std::size_t at) {
  T number{};
  std::memcpy(&number, bytes.data() + at, sizeof number);
  return number;
}

void append_head(Bytes& file, std::string_view tag, std::size_t number) {
  for (const char letter : tag) {
    append(file, letter);
  }
  append(file, static_cast<std::uint32_t>(number));
}

void append_section(Bytes& file, std::string_view tag, ByteView contents) {
  append_head(file, tag, contents.size());
  file.insert(file.end(), contents.begin(), contents.end());
}

std::string_view tag_of(ByteView head) { return {reinterpret_cast<const char*>(head.data()), 4}; }

Error too_large() { return {ErrorCode::LimitReached, "the game bundle is larger than 128 MiB"}; }

Error damaged(const std::string& cause) {
  return {ErrorCode::Damaged, "the game bundle " + cause + "; build or copy it again"};
}

/// What lies between the file's head and its checksum.
Result<ByteView> checked_body(ByteView file) {
  if (file.size() < kHeadBytes || tag_of(file) != kMagic) {
    return Error{ErrorCode::Unsupported, "this is not a game bundle, which `retick build` makes"};
  }
  if (const auto version = number_at<std::uint32_t>(file, 4); version != kVersion) {
    return Error{ErrorCode::Unsupported, "the game bundle has format " + std::to_string(version) +
                                             ", and this release reads up to " +
                                             std::to_string(kVersion)};
  }
  if (file.size() > kMaxBundleBytes) {
    return too_large();
  }
  const std::size_t end = file.size() - kChecksumBytes;
  if (end < kHeadBytes || number_at<std::uint64_t>(file, end) != xxh3(file.data(), end)) {
    return damaged("is cut off or damaged");
  }
  return file.subspan(kHeadBytes, end - kHeadBytes);
}

}  // namespace

Result<Bytes> pack_bundle(const Bundle& bundle) {
  Bytes file;
  append_head(file, kMagic, kVersion);
  for (const Section& section : kSections) {
    append_section(file, section.tag, bundle.*section.contents);
  }
  for (const ByteView block : bundle.blocks) {
    append_section(file, kBlockTag, block);
  }
  append<std::uint64_t>(file, xxh3(file.data(), file.size()));
  if (file.size() > kMaxBundleBytes) {
    return too_large();
  }
  return file;
}

Result<Bundle> open_bundle(ByteView file) {
  const Result<ByteView> body = checked_body(file);
  RETICK_TRY(body);
  Bundle bundle;
  for (ByteView rest = *body; !rest.empty();) {
    if (rest.size() < kHeadBytes || number_at<std::uint32_t>(rest, 4) > rest.size() - kHeadBytes) {
      return damaged("has a section that passes its end");
    }
    const ByteView contents = rest.subspan(kHeadBytes, number_at<std::uint32_t>(rest, 4));
    const auto known = std::ranges::find(kSections, tag_of(rest), &Section::tag);
    if (known != kSections.end()) {
      bundle.*known->contents = contents;
    } else if (tag_of(rest) == kBlockTag) {
      bundle.blocks.push_back(contents);
    }
    rest = rest.subspan(kHeadBytes + contents.size());
  }
  if (bundle.script.empty() || bundle.levels.empty() || bundle.lines.empty()) {
    return damaged("lacks its rules, levels or lines");
  }
  return bundle;
}

std::uint64_t code_hash(const Bundle& bundle) {
  return xxh3(bundle.levels.data(), bundle.levels.size(),
              xxh3(bundle.script.data(), bundle.script.size()));
}

}  // namespace retick
