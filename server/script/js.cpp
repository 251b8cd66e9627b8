// Js: the runtime, its memory cap and its deadline.
#include "server/script/js.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

namespace retick::script {
namespace {

constexpr std::size_t kStackBytes = std::size_t{400} << 10U;  // A thread on macOS has 512 KiB.
/// Reading the clock is a system call, and most hooks end before the first reading.
constexpr std::uint32_t kCallsBetweenReadings = 512;
/// Before each allocation, holding its size. It keeps malloc's alignment.
constexpr std::size_t kHeadBytes = alignof(std::max_align_t);

std::size_t stored_size(const void* block) {
  std::size_t size = 0;
  if (block != nullptr) {
    std::memcpy(&size, static_cast<const char*>(block) - kHeadBytes, sizeof(size));
  }
  return size;
}

std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

// An allocator of our own, because QuickJS's does not say whether its limit caused a failure.
void* Js::reallocate(JSMallocState* state, void* block, std::size_t size) {
  Js& js = *static_cast<Js*>(state->opaque);
  const std::size_t before = block == nullptr ? 0 : stored_size(block) + kHeadBytes;
  char* head = block == nullptr ? nullptr : static_cast<char*>(block) - kHeadBytes;
  if (size == 0) {
    state->malloc_size -= before;
    std::free(head);
    return nullptr;
  }
  const std::size_t others = state->malloc_size - before;
  const bool fits = size < js.memory_bytes_ && others + size + kHeadBytes <= js.memory_bytes_;
  head = fits ? static_cast<char*>(std::realloc(head, size + kHeadBytes)) : nullptr;
  if (head == nullptr) {
    js.out_of_memory_ = true;
    return nullptr;
  }
  state->malloc_size = others + size + kHeadBytes;
  std::memcpy(head, &size, sizeof(size));
  return head + kHeadBytes;
}

Js::Js(std::size_t memory_bytes) : memory_bytes_(std::max(memory_bytes, std::size_t{1} << 20U)) {
  static constexpr JSMallocFunctions kAllocator{
      [](JSMallocState* state, std::size_t size) { return reallocate(state, nullptr, size); },
      [](JSMallocState* state, void* block) { reallocate(state, block, 0); }, reallocate,
      stored_size};
  runtime_ = JS_NewRuntime2(&kAllocator, this);
  context_ = runtime_ == nullptr ? nullptr : JS_NewContext(runtime_);
  if (context_ == nullptr) {
    throw std::bad_alloc();
  }
  JS_SetContextOpaque(context_, this);
  JS_SetMaxStackSize(runtime_, kStackBytes);
  JS_SetStripInfo(runtime_, JS_STRIP_SOURCE);
  JS_SetInterruptHandler(
      runtime_,
      [](JSRuntime* /*runtime*/, void* self) {
        return static_cast<int>(static_cast<Js*>(self)->check_deadline());
      },
      this);
  length_ = JS_NewAtom(context_, "length");
  for (const char* name : atom_names()) {
    atoms_.push_back(JS_NewAtom(context_, name));
  }
}

Js::~Js() {
  for (retick_geometry_block* block : blocks_) {
    retick_geometry_block_destroy(block);
  }
  for (const JSAtom atom : atoms_) {
    JS_FreeAtom(context_, atom);
  }
  JS_FreeAtom(context_, length_);
  JS_FreeContext(context_);
  JS_FreeRuntime(runtime_);
}

void Js::enter(std::chrono::milliseconds deadline, retick_world* world, retick_turn* turn) {
  JS_UpdateStackTop(runtime_);
  world_ = world;
  turn_ = turn;
  deadline_ = deadline;
  started_.reset();
  calls_ = 0;
  out_of_time_ = out_of_memory_ = false;
  scratch_.clear();
}

bool Js::check_deadline() {
  const std::chrono::nanoseconds now = thread_time();
  started_ = started_.value_or(now);
  out_of_time_ = now - *started_ > deadline_;
  return out_of_time_;
}

Value Js::evaluate(std::string_view source, const char* name) {
  const std::string terminated(source);
  return own(JS_Eval(context_, terminated.c_str(), terminated.size(), name, JS_EVAL_TYPE_GLOBAL));
}

Value Js::call(JSValueConst function, std::initializer_list<JSValueConst> arguments) {
  return own(JS_Call(context_, function, JS_UNDEFINED, static_cast<int>(arguments.size()),
                     const_cast<JSValue*>(arguments.begin())));
}

JSValue Js::call_native(JSContext* context, JSValueConst /*self*/, int /*argc*/, JSValueConst* argv,
                        int index) {
  Js& js = of(context);
  // A getter of an argument may make a native call of its own.
  const std::size_t mark = js.scratch_.size();
  JSValue result = JS_EXCEPTION;
  try {
    if (++js.calls_ % kCallsBetweenReadings == 0 && js.check_deadline()) {
      js.fail("interrupted");
    }
    result = natives()[static_cast<std::size_t>(index)].call(js, argv);
  } catch (const Thrown&) {
    result = JS_EXCEPTION;
  }
  js.scratch_.resize(mark);
  return result;
}

Value Js::bind_natives() {
  Value object = new_object();
  int index = 0;
  for (const Native& native : natives()) {
    put(object, native.name, make_function(native.name, call_native, native.parameters, index++));
  }
  return object;
}

std::pair<std::string, std::string> Js::take_exception() {
  const Value exception(context_, JS_GetException(context_));
  try {
    const bool traced = JS_IsObject(exception) != 0;
    return {to_string(exception), traced ? to_string(get(exception, "stack")) : ""};
  } catch (const Thrown&) {
    JS_FreeValue(context_, JS_GetException(context_));
    return {"the rules threw something that cannot be printed", ""};
  }
}

void Js::fail(const std::string& message) {
  Value error = own(JS_NewError(context_));
  put(error, "name", make_text("RetickError", std::strlen("RetickError")));
  put(error, "message", make_text(message.data(), message.size()));
  JS_Throw(context_, error.release());
  throw Thrown{};
}

std::uint8_t* Js::allocate(std::size_t size) {
  if (size > memory_bytes_) {
    out_of_memory_ = true;
    fail("an argument is too large");
  }
  return scratch_.emplace_back(size).data();
}

}  // namespace retick::script
