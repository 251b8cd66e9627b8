// A C++ interface with every kind of type that the ABI generator knows, which hands back what it
// is given.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"
#include "sim/math/vec.hpp"
#include "sim/state/id.hpp"

namespace retick {

enum class Mood : std::uint8_t { Calm = 1, VeryCross = 7 };

struct Circle {
  double radius = 2;
};

struct Label {
  std::string text;
};

using Figure = std::variant<std::monostate, Circle, Label>;

struct Parcel {
  bool fragile = true;
  std::uint64_t serial = 9;
  std::uint16_t weight = 300;
  BodyId owner;
  Mood mood = Mood::Calm;
  Vec3 size{1, 2, 3};
  std::int32_t floor = -1;
  Bytes contents;
  std::vector<Figure> figures;
  std::optional<Circle> seal;
  Circle wheel{.radius = 5};
};

class Depot {
 public:
  static Result<Depot> create(std::string name) {
    if (name.empty()) {
      return Error{ErrorCode::InvalidArgument, "a depot needs a name"};
    }
    return Depot(std::move(name));
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  void store(Parcel parcel) { parcels_.push_back(std::move(parcel)); }
  void parcels(std::vector<Parcel>& out) const { out = parcels_; }

  Result<Parcel> parcel(std::uint32_t index) const {
    if (index >= parcels_.size()) {
      return Error{ErrorCode::NotFound, name_ + " has no parcel " + std::to_string(index)};
    }
    return parcels_[index];
  }

  Status visit(const std::function<Status(const Parcel&)>& visitor) const {
    for (const Parcel& parcel : parcels_) {
      RETICK_TRY(visitor(parcel));
    }
    return {};
  }

 private:
  explicit Depot(std::string name) : name_(std::move(name)) {}

  std::string name_;
  std::vector<Parcel> parcels_;
};

}  // namespace retick
