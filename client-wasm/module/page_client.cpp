// Gives the Client its clock and keeps what it reports between two calls from the page.
#include "client-wasm/module/page_client.hpp"

#include <string>
#include <utility>

#include "client-wasm/module/page_clock.hpp"
#include "sim/match/abi/executor.hpp"

namespace retick::abi {
namespace {

Status check_times(const PageClientDef& def) {
  for (const double ms : {def.prediction_budget_ms, def.least_input_delay_ms,
                          def.most_input_delay_ms, def.smoothing_ms}) {
    if (!(ms >= 0 && ms <= 1000)) {
      return Error{ErrorCode::InvalidArgument,
                   "a budget, a delay or a smoothing time must be from 0 to 1000 ms"};
    }
  }
  if (!(def.clip_seconds >= 0 && def.clip_seconds <= 3600)) {
    return Error{ErrorCode::InvalidArgument, "clipSeconds must be from 0 to 3600"};
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<PageClient>> PageClient::create(const Game* game, PageClientDef page_def) {
  RETICK_TRY(check_times(page_def));
  Result<std::unique_ptr<Rules>> rules = rules_of(game);
  RETICK_TRY(rules);
  auto page = std::make_unique<PageClient>();
  PageClient* self = page.get();
  ClientDef def;
  def.join_data = std::move(page_def.join_data);
  def.token = std::move(page_def.token);
  def.spectate = page_def.spectate;
  def.prediction_budget = from_ms(page_def.prediction_budget_ms);
  def.input_delay.least = from_ms(page_def.least_input_delay_ms);
  def.input_delay.most = from_ms(page_def.most_input_delay_ms);
  self->smoothing_ms_ = page_def.smoothing_ms;
  def.on_corrected = [self](const Match& match) { self->track_.correct(match.world()); };
  def.clock = now;
  def.executor = module_executor;
  def.before_last_step = [self](const Match& match) { self->track_.remember(match.world()); };
  def.on_confirmed = [self](Tick tick, std::uint64_t hash) {
    self->confirmations_.push_back({tick, hash});
  };
  if (page_def.clip_seconds > 0) {
    self->clips_ = std::make_unique<replay::ClipRecorder>(
        static_cast<Tick>(page_def.clip_seconds * game->def().tick_rate));
    def.on_frame = [self](const Frame& frame, const Match& match) {
      self->clips_->record(frame, match);
    };
  }
  Result<Client> client = Client::create(*std::move(rules), std::move(def));
  RETICK_TRY(client);
  page->client_ = std::make_unique<Client>(*std::move(client));
  return page;
}

void PageClient::receive(ByteView message) { client_->receive(message, now()); }

void PageClient::update() { client_->update(now()); }

const Poses& PageClient::poses() {
  const Time time = now();
  const double elapsed_ms = in_ms(time - std::exchange(blended_at_, time));
  const double kept = smoothing_ms_ > 0 ? smoothing_ms_ / (smoothing_ms_ + elapsed_ms) : 0;
  return track_.blend(client_->match().world(), client_->tick_fraction(),
                      client_->resolved_bodies(), static_cast<float>(kept));
}

MatchStats PageClient::stats() const {
  const ClientStats stats = client_->stats();
  return {
      .round_trip_ms = in_ms(stats.round_trip),
      .input_delay_ms = in_ms(stats.input_delay),
      .room_speed = stats.room_speed,
      .prediction_ticks = stats.prediction_depth,
      .rollbacks = stats.rollbacks,
      .rollback_ticks = stats.rollback_ticks,
      .rollback_ms = in_ms(stats.rollback_time),
      .confirmed_tick = stats.confirmed_tick,
      .confirmed_hash = stats.confirmed_hash,
      .confirmed_ticks = stats.confirmed_ticks,
      .desyncs = stats.desyncs,
      .reconnects = stats.reconnects,
      .resets = stats.resets,
      .bytes_received = stats.bytes_received,
      .bytes_sent = stats.bytes_sent,
  };
}

std::vector<Confirmation> PageClient::take_confirmations() {
  return std::exchange(confirmations_, {});
}

Result<Bytes> PageClient::clip(Bytes bundle, std::uint64_t unix_ms) const {
  if (!clips_) {
    return Error{ErrorCode::InvalidArgument, "a match keeps clips only if it is given clipSeconds"};
  }
  ReplayHeader header = replay::header_of(client_->match().rules(), {}, 0);
  header.bundle = std::move(bundle);
  return clips_->clip(client_->match(), std::move(header), static_cast<std::int64_t>(unix_ms));
}

}  // namespace retick::abi
