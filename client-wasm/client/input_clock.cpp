// The client's clock, which runs just far enough ahead of the room's for inputs to arrive in time.
#include "client-wasm/client/input_clock.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace retick::detail {
namespace {

/// How early the least early input should be.
constexpr Duration kMargin = std::chrono::milliseconds(20);
/// An error up to this size is steered away unseen, by a change of rate of at most kGentleRate.
constexpr Duration kSmallError = std::chrono::milliseconds(100);
constexpr double kGentleRate = 0.05;
constexpr double kDelayRate = 0.03;
constexpr std::size_t kRememberedSends = 1024;

}  // namespace

void RecentMedian::add(double sample) {
  samples_[count_++ % samples_.size()] = sample;
  const auto held = std::span(samples_).first(std::min(count_, samples_.size()));
  // The largest sample with at most half of the others below it.
  median_ = -std::numeric_limits<double>::infinity();
  for (const double candidate : held) {
    const auto below = std::ranges::count_if(held, [&](double other) { return other < candidate; });
    if (2 * below < std::ssize(held)) {
      median_ = std::max(median_, candidate);
    }
  }
}

std::optional<double> RecentMedian::value() const {
  return count_ > 0 ? std::optional(median_) : std::nullopt;
}

InputClock::InputClock(std::uint32_t tick_rate, Duration max_lead)
    : tick_rate_(tick_rate), max_lead_(max_lead) {}

void InputClock::advance_to(Time now, Tick newest) {
  if (read_at_) {
    const double elapsed = ticks(std::max(now - *read_at_, Duration{})) * speed_;
    const double steered = steering(elapsed);
    position_ += elapsed + steered;
    correction_ += steered;
    delay_ += std::clamp(wanted_delay() - delay_, -kDelayRate * elapsed, kDelayRate * elapsed);
  }
  if (!read_at_ || position_ < newest) {
    position_ = newest + ticks(round_trip() + kMargin) + 1;
    correction_ = 0;
    delay_ = wanted_delay();
    sent_.clear();
    wanted_correction_.clear();
  }
  read_at_ = now;
  // While the room is silent the clock waits, rather than pass the room's limit.
  const double furthest =
      std::min<double>(newest + ticks(max_lead_), std::numeric_limits<Tick>::max());
  if (position_ > furthest) {
    correction_ -= position_ - furthest;
    position_ = furthest;
  }
}

double InputClock::steering(double elapsed_ticks) const {
  const double error = wanted_correction_.value().value_or(correction_) - correction_;
  const double small = ticks(kSmallError);
  if (error > small) {
    return error;  // Every input is late: better one jump than seconds of that.
  }
  if (error < -small) {
    return std::max(error, -elapsed_ticks / 2);
  }
  // Lead that is no longer needed is lag that others see, so the larger part goes sooner.
  const double most = (error < -small / 3 ? 3 : 1) * kGentleRate * elapsed_ticks;
  return std::clamp(error, -most, most);
}

double InputClock::wanted_delay() const {
  const Duration lead = round_trip() + kMargin;
  const Duration excess = std::min(lead - wanted_delay_.after, wanted_delay_.most);
  // With more delay than lead, the tick to show would already have been confirmed and passed.
  return ticks(std::clamp(std::max(excess, wanted_delay_.least), Duration{}, lead));
}

Duration InputClock::delay() const {
  return Duration(static_cast<Duration::rep>(delay_ * 1e6 / tick_rate_));
}

void InputClock::sent(Tick first_tick) {
  sent_.push_back({first_tick, correction_});
  if (sent_.size() > kRememberedSends) {
    sent_.pop_front();
  }
}

void InputClock::answered(Duration round_trip, const protocol::Pong& pong) {
  const std::optional<protocol::Earliness>& earliness = pong.earliness;
  speed_ = pong.speed_percent / 100.0;
  round_trip_us_.add(static_cast<double>(round_trip.count()));
  if (!earliness) {
    return;
  }
  const auto sent = std::ranges::find(sent_, earliness->tick, &Sent::first_tick);
  if (sent != sent_.end()) {
    wanted_correction_.add(sent->correction + ticks(kMargin - earliness->time));
    sent_.erase(sent_.begin(), sent);
  }
}

Duration InputClock::round_trip() const {
  return Duration(static_cast<Duration::rep>(round_trip_us_.value().value_or(0)));
}

double InputClock::ticks(Duration duration) const {
  return std::chrono::duration<double>(duration).count() * tick_rate_;
}

}  // namespace retick::detail
