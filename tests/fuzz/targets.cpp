// What each fuzz target does with its input.
#include "tests/fuzz/targets.hpp"

#include <array>
#include <cstring>

#include "client-wasm/client/client.hpp"
#include "protocol/bundle.hpp"
#include "protocol/messages.hpp"
#include "protocol/zlib.hpp"
#include "replay/file.hpp"
#include "replay/playback.hpp"
#include "replay/recorder.hpp"
#include "replay/verify.hpp"
#include "server/room/room.hpp"
#include "server/script/script_game.hpp"
#include "sim/base/xxh3.hpp"
#include "sim/controllers/character.hpp"
#include "sim/controllers/vehicle.hpp"
#include "tests/net/marbles.hpp"

namespace retick::fuzz {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<Rules> small_game() { return test::make_marbles({.crates = 1}); }

/// An input of several parts has each after its size, in two bytes.
ByteView take_part(ByteView& input) {
  const std::size_t wanted = input.size() < 2 ? 0 : input[0] + 256U * input[1];
  input = input.subspan(std::min<std::size_t>(2, input.size()));
  const ByteView part = input.first(std::min(wanted, input.size()));
  input = input.subspan(part.size());
  return part;
}

void add_part(Bytes& input, ByteView part) {
  input.insert(input.end(), {static_cast<std::uint8_t>(part.size()),
                             static_cast<std::uint8_t>(part.size() >> 8U)});
  input.insert(input.end(), part.begin(), part.end());
}

void store_hash(Bytes& bytes, std::size_t at, ByteView of) {
  const std::uint64_t hash = xxh3(of.data(), of.size());
  std::memcpy(&bytes[at], &hash, sizeof(hash));
}

/// Ends it with the checksum of all before.
Bytes sealed(ByteView input) {
  Bytes bytes(input.begin(), input.end());
  if (bytes.size() >= 8) {
    store_hash(bytes, bytes.size() - 8, input.first(input.size() - 8));
  }
  return bytes;
}

ByteView text(std::string_view letters) {
  return {reinterpret_cast<const std::uint8_t*>(letters.data()), letters.size()};
}

// ---- Messages: the first byte picks the side, and the rest is what it hears, one after another.

struct Table {
  Room room = *Room::create(small_game(), {}, {});
  Client client = *Client::create(small_game());
  Time now{};

  Table() { room.connect({}, {}, now); }

  void tick() {
    now += 17ms;
    room.advance_to(now);
    if (const std::optional<Bytes> snapshot = room.take_snapshot()) {
      room.deflated(deflate_bytes(*snapshot), now);
    }
    if (const std::optional<Deflated> snapshot = client.take_deflated();
        snapshot && snapshot->size < 1'000'000) {
      client.inflated(inflate_bytes(*snapshot));
    }
    client.update(now);
  }
};

bool run_messages(ByteView input) {
  const bool to_room = !input.empty() && input[0] % 2 == 0;
  Table table;
  input = input.subspan(input.empty() ? 0 : 1);
  for (int count = 0; !input.empty() && count < 64; ++count) {
    const ByteView message = take_part(input);
    to_room ? table.room.receive({}, message, table.now) : table.client.receive(message, table.now);
    table.tick();
  }
  RETICK_CHECK(!table.room.close_reason() ||
               table.room.close_reason()->code != CloseCode::Malformed);
  return to_room ? table.room.info().connections == 1 : !table.client.close_reason();
}

std::vector<Bytes> message_samples() {
  Table table;
  Bytes upward{0};
  Bytes downward{1};
  for (int tick = 0; tick < 14; ++tick) {
    table.client.set_input(test::MarblesInput{.x = 9, .fire = tick > 8}.bytes()).expect();
    table.client.send_command(Bytes(tick % 3)).expect();
    for (const Bytes& message : table.client.take_outgoing()) {
      add_part(upward, message);
      table.room.receive({}, message, table.now);
    }
    table.tick();
    for (const Outgoing& outgoing : table.room.take_outgoing()) {
      add_part(downward, *std::get<SharedBytes>(outgoing.what));
      table.client.receive(*std::get<SharedBytes>(outgoing.what), table.now);
    }
  }
  Bytes troubled = upward;
  using namespace protocol;
  for (const ClientMessage& message :
       std::vector<ClientMessage>{Mismatch{2, 3}, Upload{{1, 2, 3}}, Ack{1}, Away{}, Back{}}) {
    add_part(troubled, encode(message));
  }
  Bytes finished = downward;
  add_part(finished, encode(Probe{}));
  add_part(finished, encode(Finished{"{}"}));
  return {upward, downward, troubled, finished};
}

// ---- Snapshots

WorldDef snapshot_world() {
  return {.components = {{"health", {{"points", FieldType::U16}}}}, .max_bodies = 64};
}

bool run_snapshot(ByteView input) {
  Bytes snapshot(input.begin(), input.end());
  if (const std::uint64_t size = snapshot.size(); size >= 16) {
    std::memcpy(&snapshot[8], &size, sizeof(size));
  }
  snapshot = sealed(snapshot);
  World world = *World::create(snapshot_world());
  std::ignore = diff_snapshots(world.save(), snapshot);
  if (!world.load(snapshot)) {
    return false;
  }
  world.step();
  world.step();
  // Whatever loads must lead only to states that load.
  world.load(world.save()).expect();
  return true;
}

std::vector<Geometry> sample_blocks() {
  const std::array<Vec3, 4> points{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const std::array<std::uint32_t, 6> indices{0, 1, 3, 0, 2, 1};
  const std::array<float, 9> heights{0, 0.1F, 0, 0, 0.2F, 0, 0.1F, 0, 0};
  return {*Hull::from_points(points), *Mesh::from_triangles({points, indices}),
          *HeightField::from_heights(
              {.columns = 3, .rows = 3, .spacing_x = 4, .spacing_z = 4, .heights = heights})};
}

std::vector<Bytes> snapshot_samples() {
  World world = *World::create(snapshot_world());
  std::vector<Bytes> samples{world.save()};
  const auto keep = [&] {
    for (int i = 0; i < 3; ++i) {
      world.step();
    }
    samples.push_back(world.save());
  };
  const BodyId floor = *world.create_body({.type = BodyType::Static, .shape = Box{{9, 0.1F, 9}}});
  const BodyId crate =
      *world.create_body({.position = {1, 0.6, 1}, .shape = Box{}, .report = {.contacts = true}});
  world.set(ComponentId{0}, crate.value, std::uint16_t{7}).expect();
  keep();
  std::ignore = *world.create_joint({.a = floor, .b = crate, .type = RevoluteJoint{}});
  std::ignore = *world.create_body({.type = BodyType::Static, .shape = Sphere{2}, .sensor = true});
  keep();
  const std::vector<Geometry> blocks = sample_blocks();
  std::ignore = *world.create_body({.position = {3, 0.2, 3}, .shape = blocks[0]});
  std::ignore = *world.create_body({.type = BodyType::Static, .shape = blocks[1]});
  std::ignore = *world.create_body({.type = BodyType::Static, .shape = blocks[2]});
  keep();
  std::ignore = *create_character(world, {.position = {-3, 0.1, 0}});
  std::ignore = *create_vehicle(world, {.position = {-3, 0.7, -5}});
  keep();
  return samples;
}

// ---- Replays: each part is a chunk's type, tick and payload. The input is also tried as a file.

bool verify(ByteView file) {
  replay::MemorySource source(file);
  replay::ReplayReader reader(source);
  if (!reader.open()) {
    return false;
  }
  replay::Playback track(reader, nullptr);
  for (const Tick tick : {2, 4, 0}) {
    std::ignore = track.seek(tick);
  }
  Result<replay::Verifier> verifier = replay::Verifier::create(reader, small_game());
  Result<bool> done = verifier ? Result<bool>(false) : verifier.error();
  while (done && !*done) {
    done = verifier->step();
  }
  return done.ok();
}

bool run_replay(ByteView input) {
  std::ignore = verify(input);
  replay::ChunkWriter writer(deflate_as);
  Bytes file;
  while (!input.empty()) {
    const ByteView part = take_part(input);
    if (part.size() >= 8) {
      replay::Chunk chunk{.payload = Bytes(part.begin() + 8, part.end())};
      std::memcpy(&chunk.type, part.data(), 4);
      std::memcpy(&chunk.tick, part.data() + 4, 4);
      replay::Writer(file).raw(writer.write(chunk));
    }
  }
  return verify(file);
}

std::vector<Bytes> replay_samples() {
  Match match = *Match::create(small_game());
  replay::Recorder recorder(match, replay::header_of(match.rules(), "room", 0));
  for (int tick = 0; tick < 4; ++tick) {
    Frame frame{.inputs = test::MarblesInput{.x = 9, .fire = tick == 2}.bytes()};
    tick == 0 ? frame.joins.push_back({{}, {1}}) : frame.commands.push_back({{}, {2}});
    match.advance(frame).expect();
    recorder.record(frame, match);
  }
  recorder.finish(match);
  Bytes input;
  for (const replay::Chunk& chunk : recorder.take_chunks()) {
    Bytes part(8);
    std::memcpy(part.data(), &chunk.type, 4);
    std::memcpy(part.data() + 4, &chunk.tick, 4);
    part.insert(part.end(), chunk.payload.begin(), chunk.payload.end());
    add_part(input, part);
  }
  return {input};
}

// ---- Bundles: the file, its table of lines and its geometry. The script is not run.

bool run_bundle(ByteView input) {
  const Bytes file = sealed(input);
  const Result<Bundle> opened = open_bundle(file);
  if (!opened) {
    return false;
  }
  Bundle bundle = *opened;
  std::vector<Bytes> blocks;
  blocks.reserve(bundle.blocks.size());
  for (ByteView& view : bundle.blocks) {
    Bytes& block = blocks.emplace_back(view.begin(), view.end());
    if (block.size() >= 16) {
      store_hash(block, 8, view.subspan(16));
    }
    view = block;
  }
  return load_script_game(std::make_shared<const Bytes>(*pack_bundle(bundle))).ok();
}

std::vector<Bytes> bundle_samples() {
  std::vector<Bytes> samples;
  for (const Geometry& geometry : sample_blocks()) {
    Bundle bundle{text("0"), text("{}"), text(R"({"files":["a.ts"],"entries":[1,1,0,1]})")};
    std::visit(
        [&](const auto& shape) {
          if constexpr (requires { shape.bytes(); }) {
            bundle.blocks.push_back(shape.bytes());
          }
        },
        geometry);
    samples.push_back(*pack_bundle(bundle));
  }
  return samples;
}

constexpr std::array<Target, 4> kTargets{{{"message", run_messages, message_samples},
                                          {"snapshot", run_snapshot, snapshot_samples},
                                          {"replay", run_replay, replay_samples},
                                          {"bundle", run_bundle, bundle_samples}}};

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace retick::fuzz
