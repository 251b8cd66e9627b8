// Rules that call a bundle's script. client-wasm/src/rules/script.ts declares the other side.
#include "server/script/script_game.hpp"

#include <string>
#include <utility>
#include <vector>

#include "protocol/bundle.hpp"
#include "retick/match_convert.hpp"
#include "server/script/js.hpp"
#include "server/script/source_lines.hpp"

namespace retick {
namespace script {
namespace {

constexpr int kSetupDeadlines = 10;

/// What every match of a game shares.
struct Program {
  std::shared_ptr<const Bytes> file;
  Bundle bundle;
  SourceLines lines;
  std::vector<abi::HeldBlock> blocks;
  ScriptLimits limits;
  ScriptConsole console;
};

std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

retick_world* handle_of(const World& world) {
  return reinterpret_cast<retick_world*>(const_cast<World*>(&world));
}

/// The Js whose console writes to the program's.
struct Runtime : Js {
  explicit Runtime(const Program& program)
      : Js(program.limits.memory_bytes), console(&program.console) {}

  static JSValue print(JSContext* context, JSValueConst /*self*/, int argc, JSValueConst* argv,
                       int /*magic*/) {
    auto& js = static_cast<Runtime&>(Js::of(context));
    try {
      std::string line;
      for (int i = 0; i < argc && *js.console; ++i) {
        const bool plain = JS_IsObject(argv[i]) == 0;
        const Value json =
            plain ? Value()
                  : js.own(JS_JSONStringify(context, argv[i], JS_UNDEFINED, JS_UNDEFINED));
        line +=
            (i > 0 ? " " : "") + js.to_string(plain ? argv[i] : static_cast<JSValueConst>(json));
      }
      if (*js.console) {
        (*js.console)(line);
      }
    } catch (const Thrown&) {
      // A browser prints anything, so printing must not fail the rules here either.
      std::ignore = js.take_exception();
    }
    return JS_UNDEFINED;
  }

  const ScriptConsole* console;
};

class ScriptRules final : public Rules {
 public:
  explicit ScriptRules(std::shared_ptr<const Program> program)
      : program_(std::move(program)), js_(*program_) {}

  Status load() {
    retick_game_def described{};
    RETICK_TRY(run(kSetupDeadlines, nullptr, nullptr, [&] {
      const Value start = js_.evaluate(as_text(program_->bundle.script), kScriptName);
      const Value script = js_.call(start, {make_host()});
      call_ = js_.get(script, "call");
      bot_ = js_.get(script, "bot");
      const std::string_view levels = as_text(program_->bundle.levels);
      const Value json = js_.own(js_.make_text(levels.data(), levels.size()));
      read_result(js_, js_.call(js_.get(script, "load"), {json}), described);
    }));
    abi::Call call;
    abi::read(call, "the game", described, game_);
    game_.code_hash = code_hash(program_->bundle);
    if (call.run([] {}) != 0) {
      return Error{ErrorCode::RulesFailed, retick_last_error()};
    }
    return {};
  }

  Result<Bytes> bot(const World& world, PlayerId player, std::uint64_t seed) const {
    Bytes input;
    RETICK_TRY(run(1, handle_of(world), nullptr, [&] {
      const Value given = js_.call(bot_, {js_.make_number(1), js_.make_number(index_of(player)),
                                          js_.make_number(static_cast<std::uint32_t>(seed))});
      std::uint32_t size = 0;
      const std::uint8_t* bytes = js_.bytes(given, "a bot's input", size);
      input.assign(bytes, bytes + size);
    }));
    return input;
  }

  [[nodiscard]] const GameDef& def() const override { return game_; }
  [[nodiscard]] ByteView bundle() const override { return *program_->file; }

  Status setup(Turn& turn) override { return hook(abi::Hook::Setup, turn); }
  Status join(Turn& turn, PlayerId player, ByteView data) override {
    return hook(abi::Hook::Join, turn, player, data);
  }
  Status leave(Turn& turn, PlayerId player) override {
    return hook(abi::Hook::Leave, turn, player);
  }
  Status command(Turn& turn, PlayerId player, ByteView data) override {
    return hook(abi::Hook::Command, turn, player, data);
  }
  Status tick(Turn& turn) override { return hook(abi::Hook::Tick, turn); }

  [[nodiscard]] std::optional<Focus> focus(const World& world, PlayerId player) const override {
    return abi::stored_focus(game_, world, player);
  }

 private:
  Value make_host() {
    Value console = js_.new_object();
    for (const char* name : {"log", "warn", "error"}) {
      js_.put(console, name, js_.make_function(name, Runtime::print, 0, 0));
    }
    Value host = js_.new_object();
    js_.put(host, "abi", js_.bind_natives().release());
    js_.put(host, "console", console.release());
    return host;
  }

  Status hook(abi::Hook which, Turn& turn, PlayerId player = {}, ByteView data = {}) {
    const int deadlines = which == abi::Hook::Setup ? kSetupDeadlines : 1;
    return run(deadlines, handle_of(turn.world()), reinterpret_cast<retick_turn*>(&turn), [&] {
      const Value bytes =
          data.empty() ? Value() : js_.own(js_.make_bytes(data.data(), data.size()));
      js_.call(call_, {js_.make_number(static_cast<int>(which)), js_.make_number(1),
                       js_.make_number(index_of(player)), bytes});
    });
  }

  template <class Work>
  Status run(int deadlines, retick_world* world, retick_turn* turn, const Work& work) const {
    const ScriptLimits& limits = program_->limits;
    js_.enter(limits.hook_deadline * deadlines, world, turn);
    try {
      work();
      return {};
    } catch (const Thrown&) {
      const bool late = js_.out_of_time();
      const bool full = js_.out_of_memory();
      auto [cause, stack] = js_.take_exception();
      if (late) {
        cause = "the script passed its limit of " +
                std::to_string(limits.hook_deadline.count() * deadlines) + " ms for one hook";
      } else if (full) {
        cause = "the script passed its limit of " + std::to_string(limits.memory_bytes) +
                " bytes of memory";
      }
      return Error{ErrorCode::RulesFailed, program_->lines.place(stack) + cause};
    }
  }

  std::shared_ptr<const Program> program_;
  mutable Runtime js_;  ///< It holds no state of the match, so a bot may use it.
  Value call_;
  Value bot_;
  GameDef game_;
};

}  // namespace
}  // namespace script

Result<RulesMaker> load_script_game(std::shared_ptr<const Bytes> bundle, const ScriptLimits& limits,
                                    ScriptConsole console) {
  const Result<Bundle> opened = open_bundle(*bundle);
  RETICK_TRY(opened);
  Result<script::SourceLines> lines = script::SourceLines::parse(opened->lines);
  RETICK_TRY(lines);
  const auto program = std::make_shared<script::Program>(script::Program{
      std::move(bundle), *opened, std::move(*lines), {}, limits, std::move(console)});
  for (const ByteView bytes : opened->blocks) {
    Result<abi::HeldBlock> block = abi::HeldBlock::load(bytes);
    RETICK_TRY(block);
    program->blocks.push_back(std::move(*block));
  }
  return RulesMaker([program]() -> Result<std::unique_ptr<Rules>> {
    auto rules = std::make_unique<script::ScriptRules>(program);
    RETICK_TRY(rules->load());
    return std::unique_ptr<Rules>(std::move(rules));
  });
}

Result<Bytes> script_bot_input(const Match& match, PlayerId player, std::uint64_t seed) {
  const auto* rules = dynamic_cast<const script::ScriptRules*>(&match.rules());
  RETICK_CHECK(rules != nullptr);
  return rules->bot(match.world(), player, seed);
}

}  // namespace retick
