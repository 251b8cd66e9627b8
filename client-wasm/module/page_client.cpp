// Gives the Client its clock and keeps what it reports between two calls from the page.
#include "client-wasm/module/page_client.hpp"

#include <chrono>
#include <utility>

namespace retick::abi {
namespace {

Time now() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

double in_ms(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

}  // namespace

Result<std::unique_ptr<PageClient>> PageClient::create(const Game* game, Bytes join_data) {
  Result<std::unique_ptr<Rules>> rules = rules_of(game);
  RETICK_TRY(rules);
  auto page = std::make_unique<PageClient>();
  PageClient* self = page.get();
  ClientDef def;
  def.join_data = std::move(join_data);
  def.clock = now;
  def.before_last_step = [self](const Match& match) { self->track_.remember(match.world()); };
  def.on_confirmed = [self](Tick tick, std::uint64_t hash) {
    self->confirmations_.push_back({tick, hash});
  };
  Result<Client> client = Client::create(*std::move(rules), std::move(def));
  RETICK_TRY(client);
  page->client_ = std::make_unique<Client>(*std::move(client));
  return page;
}

void PageClient::receive(ByteView message) { client_->receive(message, now()); }

void PageClient::update() { client_->update(now()); }

const Poses& PageClient::poses() {
  return track_.blend(client_->match().world(), client_->tick_fraction(),
                      client_->resolved_bodies());
}

MatchStats PageClient::stats() const {
  const ClientStats stats = client_->stats();
  return {
      .round_trip_ms = in_ms(stats.round_trip),
      .prediction_ticks = stats.prediction_depth,
      .rollbacks = stats.rollbacks,
      .rollback_ticks = stats.rollback_ticks,
      .rollback_ms = in_ms(stats.rollback_time),
      .confirmed_tick = stats.confirmed_tick,
      .confirmed_hash = stats.confirmed_hash,
      .confirmed_ticks = stats.confirmed_ticks,
      .desyncs = stats.desyncs,
      .bytes_received = stats.bytes_received,
      .bytes_sent = stats.bytes_sent,
  };
}

std::vector<Confirmation> PageClient::take_confirmations() {
  return std::exchange(confirmations_, {});
}

}  // namespace retick::abi
