#include "sim/controllers/walker.hpp"

#include <algorithm>

#include "sim/controllers/bodies.hpp"
#include "sim/math/trig.hpp"

namespace retick::detail {
namespace {

constexpr int kMaxSlides = 6;
/// A shorter move is rounding error.
constexpr float kLeastMove = 1e-5F;

bool negligible(const Vec3& move) { return length_squared(move) < kLeastMove * kLeastMove; }

}  // namespace

// The answer lies in no plane, in one, or along the crease of two. Always starting from the move
// that was asked for, and not from the last slide, is what keeps a corner from shaking.
Vec3 clip(const Vec3& v, const Planes& planes) {
  const float tolerance = -2e-6F * length(v);
  Vec3 best;
  const auto offer = [&](const Vec3& candidate) {
    bool free = length_squared(candidate) > length_squared(best);
    for (const Vec3& normal : planes) {
      free = free && dot(candidate, normal) >= tolerance;
    }
    best = free ? candidate : best;
  };
  offer(v);
  for (std::uint32_t i = 0; i < planes.size(); ++i) {
    offer(across(v, planes[i]));
    for (std::uint32_t k = 0; k < i; ++k) {
      const Vec3 crease = direction_of(cross(planes[i], planes[k] - planes[i]));
      offer(crease * dot(v, crease));
    }
  }
  return best;
}

Walker::Walker(Surroundings& surroundings, const Tables& tables, const CharacterOptions& options,
               const Quat& rotation)
    : surroundings_(surroundings),
      tables_(tables),
      options_(options),
      up_(normalized(to_matrix(rotation).y)),
      min_upward_(cos(options.max_slope) - 1e-4F),
      probe_{.radius = options.radius, .rotation = rotation} {}

void Walker::set_height(float height) {
  probe_.half_height = 0.5F * height - probe_.radius;
  probe_.centre = up_ * (0.5F * height);
}

bool Walker::stand_up(Vec3& feet) {
  const Vec3 rise = up_ * (options_.height - options_.crouch_height);
  if (surroundings_.sweep(probe_, feet, rise, {.head_on = 0.05F})) {
    return false;
  }
  set_height(options_.height);
  const Vec3 shifted = escape(feet);
  const bool fits = deepest_at(shifted).gap >= -kTouchGap;
  feet = fits ? shifted : feet;
  return fits;
}

bool Walker::is_dynamic(const Touch& touch) const {
  return tables_.bodies[touch.obstacle->body].type == BodyType::Dynamic;
}

bool Walker::is_light(const Touch& touch) const {
  return is_dynamic(touch) && tables_.bodies[touch.obstacle->body].mass < 0.5F * options_.mass;
}

Vec3 Walker::slide(Vec3 feet, Vec3 move, Planes& planes, Slot ignore) const {
  for (int i = 0; i < kMaxSlides; ++i) {
    const Vec3 leg = clip(move, planes);
    if (negligible(leg)) {
      break;
    }
    const std::optional<Touch> hit = surroundings_.sweep(probe_, feet, leg, {.ignore = ignore});
    if (!hit) {
      return feet + leg;
    }
    feet += leg * hit->fraction;
    move = move * (1 - hit->fraction);
    planes.push(hit->normal);
  }
  return feet;
}

Touch Walker::deepest_at(const Vec3& feet) {
  Touch deepest;
  for (Touch touch : surroundings_.touches(probe_, feet)) {
    // What leans on it rests against its body's shape, and what is light is the solver's to move.
    if (is_dynamic(touch) && !walkable(touch.normal)) {
      touch.gap = is_light(touch) ? 0 : touch.gap + kSkin;
    }
    deepest = touch.gap < deepest.gap ? touch : deepest;
  }
  return deepest;
}

Vec3 Walker::escape(Vec3 feet) {
  float allowance = options_.radius;
  for (int i = 0; i < kMaxSlides && allowance > 0; ++i) {
    const Touch deepest = deepest_at(feet);
    if (deepest.gap >= -kTouchGap) {
      break;
    }
    // Straight up out of the ground, or it would creep down a slope.
    const Vec3 way = walkable(deepest.normal) ? up_ : deepest.normal;
    const float distance = min(-deepest.gap / dot(way, deepest.normal), allowance);
    Planes planes;
    const Vec3 reached = slide(feet, way * distance, planes);
    allowance -= negligible(reached - feet) ? allowance : length(reached - feet);
    feet = reached;
  }
  return feet;
}

Stride Walker::advance(const Vec3& feet, Vec3 move) const {
  Stride stride{.feet = feet};
  Planes walls;
  Planes slopes;  // how much each ramp rises for a move along each axis
  for (int i = 0; i < kMaxSlides; ++i) {
    const Vec3 level = across(clip(move, walls), up_);
    if (negligible(level)) {
      break;
    }
    Vec3 slope;
    for (const Vec3& other : slopes) {
      slope = dot(other, level) > dot(slope, level) ? other : slope;
    }
    const Vec3 leg = level + up_ * dot(slope, level);
    const std::optional<Touch> hit = surroundings_.sweep(probe_, stride.feet, leg);
    stride.feet += leg * (hit ? hit->fraction : 1);
    if (!hit) {
      break;
    }
    move = move * (1 - hit->fraction);
    const float upward = dot(hit->normal, up_);
    const Vec3 outward = across(hit->normal, up_);
    if (walkable(hit->normal)) {
      slopes.push(outward * (-1 / upward));
      continue;
    }
    // A ceiling is a wall too, along the line where it leaves no room above the ramp.
    walls.push(direction_of(outward + slope * min(upward, 0.0F)));
    stride.blocked = true;
    if (!stride.pushed && is_dynamic(*hit)) {
      stride.pushed = hit;
    }
  }
  return stride;
}

/// A round foot meets the edge of a step at a steep angle. It holds if there is walkable ground
/// just past it, within a step's height. The second look finds the top of a bevel or a sloping
/// kerb.
std::optional<Footing> Walker::ledge(const Touch& touch, float level) const {
  constexpr float kSlack = 0.01F;
  const Vec3 inward = -direction_of(across(touch.normal, up_));
  const float above = level + options_.step_height + kSlack - dot(touch.point, up_);
  if (above <= 0) {
    return std::nullopt;
  }
  for (const float past : {0.02F * options_.radius, 0.5F * options_.radius}) {
    const std::optional<Touch> top = Surroundings::cast_ray(
        *touch.obstacle, touch.point + inward * past + up_ * above, -up_, above + kSlack);
    if (top && walkable(top->normal)) {
      Footing footing{touch, dot(top->point, up_)};
      footing.touch.normal = top->normal;
      footing.touch.material = top->material;
      return footing;
    }
  }
  return std::nullopt;
}

std::optional<Footing> Walker::footing_at(const Vec3& feet, float level) {
  constexpr float kUnderfoot = 0.02F;
  const std::span<const Touch> touches = surroundings_.touches(probe_, feet);
  const Touch* flattest = nullptr;
  for (const Touch& touch : touches) {
    if (dot(touch.normal, up_) > (flattest != nullptr ? dot(flattest->normal, up_) : kUnderfoot)) {
      flattest = &touch;
    }
  }
  if (flattest == nullptr) {
    return std::nullopt;
  }
  if (walkable(flattest->normal)) {
    return Footing{*flattest, dot(flattest->point, up_)};
  }
  Planes planes;
  for (const Touch& touch : touches) {
    if (dot(touch.normal, up_) > kUnderfoot) {
      if (const std::optional<Footing> footing = ledge(touch, level)) {
        return footing;
      }
    }
    // Triangles that share an edge or a plane give the same normal, and the list is short.
    if (std::ranges::none_of(planes,
                             [&](const Vec3& n) { return dot(n, touch.normal) > 0.9999F; })) {
      planes.push(touch.normal);
    }
  }
  // Steep faces that wedge it are ground too, or it could never jump out from between them.
  Footing wedge{*flattest, dot(feet, up_)};
  wedge.touch.normal = direction_of(up_ + clip(-up_, planes));
  return walkable(wedge.touch.normal) ? std::optional(wedge) : std::nullopt;
}

std::optional<Footing> Walker::sink(Vec3& feet, float distance, float level, Planes& planes) {
  for (int i = 0;; ++i) {
    if (const std::optional<Footing> footing = footing_at(feet, level)) {
      return footing;
    }
    const Vec3 leg = clip(up_ * -distance, planes);
    if (i == kMaxSlides || negligible(leg)) {
      return std::nullopt;
    }
    const std::optional<Touch> hit = surroundings_.sweep(probe_, feet, leg);
    feet += leg * (hit ? hit->fraction : 1);
    distance *= hit ? 1 - hit->fraction : 0;
    if (hit) {
      planes.push(hit->normal);
    }
  }
}

/// Up, forward and down again.
std::optional<Stride> Walker::climb(const Vec3& feet, const Vec3& move, float level, float lift) {
  const std::optional<Touch> ceiling = surroundings_.sweep(probe_, feet, up_ * lift);
  lift *= ceiling ? ceiling->fraction : 1;
  Stride stride = advance(feet + up_ * lift, move);
  Planes planes;
  stride.footing = sink(stride.feet, lift + options_.snap_distance, level, planes);
  if (!stride.footing || stride.footing->level > level + options_.step_height + kTouchGap) {
    return std::nullopt;
  }
  return is_light(stride.footing->touch) ? std::nullopt : std::optional(stride);
}

Stride Walker::walk(const Vec3& feet, const Vec3& move, float level) {
  Stride stride = advance(feet, move);
  if (stride.blocked && options_.step_height > 0) {
    // A full lift can meet a lintel that a small one passes under.
    for (const float share : {1.0F, 0.25F}) {
      const std::optional<Stride> over = climb(feet, move, level, share * options_.step_height);
      if (over && dot(over->feet - stride.feet, move) > 0.05F * length_squared(move)) {
        return *over;
      }
    }
  }
  Vec3 snapped = stride.feet;
  Planes planes;
  const float rise = max(dot(stride.feet - feet, up_), 0.0F);
  stride.footing = sink(snapped, rise + options_.snap_distance, level, planes);
  stride.feet = stride.footing ? snapped : stride.feet;
  return stride;
}

}  // namespace retick::detail
