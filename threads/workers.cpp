// The threaded wasm module's executor: a Crew served by Web Workers, which the package starts.
//
// Everything else in the module is the plain module's own object code, with a C library that knows
// nothing of threads. That is sound because a worker calls into that library only to allocate, and
// only while the page's thread is inside run().
#include <atomic>
#include <cstdlib>
#include <new>

#include "sim/match/abi/executor.hpp"
#include "threads/crew.hpp"
#include "threads/waiting.hpp"

#ifdef __wasm__

#define RETICK_EXPORT(name) __attribute__((used, export_name(name)))

extern "C" void emscripten_notify_memory_growth(std::size_t memory);

namespace retick::detail {
namespace {

std::atomic<bool> allocating;
std::atomic<std::size_t> pages;
std::atomic<bool> helped;

/// An engine may keep a thread's idea of the memory's size until that thread grows it.
void see_all_memory() {
  if (__builtin_wasm_memory_size(0) < pages.load()) {
    __builtin_wasm_memory_grow(0, 0);
  }
}

template <class Call>
void* with_heap(Call call) {
  while (allocating.exchange(true)) {
    spin(0);
  }
  see_all_memory();
  void* memory = call();
  if (const std::size_t size = __builtin_wasm_memory_size(0); size != pages.load()) {
    pages.store(size);
  }
  allocating.store(false);
  return memory;
}

void* allocate(std::size_t size, std::size_t alignment) {
  void* memory =
      with_heap([=] { return std::aligned_alloc(alignment, (size + alignment) & -alignment); });
  if (memory == nullptr) {
    std::abort();
  }
  return memory;
}

void release(void* memory) {
  with_heap([=] {
    std::free(memory);
    return nullptr;
  });
}

class Workers final : public Executor {
 public:
  explicit Workers(std::uint32_t threads) : crew(threads) {}

  [[nodiscard]] std::uint32_t threads() const override { return crew.threads(); }

  void run(std::uint32_t items, const Job& job) override {
    const std::size_t before = pages.load();
    crew.run(items, {[](const void* given, std::uint32_t item, std::uint32_t thread) {
                       see_all_memory();
                       if (thread != 0 && !helped.load()) {
                         helped.store(true);
                       }
                       (*static_cast<const Job*>(given))(item, thread);
                     },
                     &job});
    if (pages.load() != before) {
      __builtin_wasm_memory_grow(0, 0);
      emscripten_notify_memory_growth(0);
    }
  }

  Crew crew;
};

Crew& crew() { return static_cast<Workers*>(abi::module_executor)->crew; }

}  // namespace

/// Once, before any world is made. The crew lasts as long as the module, so that no world's end
/// has a thread to wait for.
RETICK_EXPORT("retick_workers_create") void create_workers(std::uint32_t threads) {
  abi::module_executor = new Workers(threads);
}

RETICK_EXPORT("retick_workers_serve") void serve(std::uint32_t thread) { crew().serve(thread); }

/// For a worker that has trapped: whoever waits for it traps too.
RETICK_EXPORT("retick_workers_fail") void fail() { worker_failed.store(true); }

/// Whether any worker has done an item since the last call. No result shows it.
RETICK_EXPORT("retick_workers_helped") bool take_helped() { return helped.exchange(false); }

RETICK_EXPORT("retick_workers_dismiss") void dismiss() { crew().dismiss(); }

}  // namespace retick::detail

// The other forms call these.
void* operator new(std::size_t size) { return retick::detail::allocate(size, 8); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return retick::detail::allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { retick::detail::release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  retick::detail::release(memory);
}

#endif
