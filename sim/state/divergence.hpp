// Divergence: where the present state differs from the earlier run's at the same point.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/state/store.hpp"

namespace retick::detail {

/// Holds the earlier run's version of every record that may differ. For any other record, the
/// table's version is the earlier run's too.
class Divergence {
 public:
  explicit Divergence(const Store& store) : store_(store) {}

  /// The new run wrote these records. Where they did not differ before, the versions that it
  /// replaced are what the earlier run had.
  void note_new_writes(Page* delta);
  /// The earlier run wrote these records. Call it after note_new_writes for the same phase.
  void note_earlier_writes(Page* delta);
  void note_earlier_write(std::uint16_t table, const Entry& entry);

  /// Forgets the records on which the two runs agree.
  void prune();
  void clear();
  [[nodiscard]] bool empty() const;

  [[nodiscard]] bool any(const Table& table) const {
    return table.id() < shadows_.size() && shadows_[table.id()].count != 0;
  }

  template <class Visit>
  void for_each(const Table& table, Visit visit) {
    if (any(table)) {
      Shadow& shadow = shadows_[table.id()];
      for (std::uint32_t i = 0; i < shadow.count; ++i) {
        visit(shadow.entry(i).slot);
      }
    }
  }

 private:
  struct Shadow {
    std::vector<std::uint8_t> entries;
    std::vector<std::uint32_t> index;  ///< By slot: 1 + its place in `entries`, or 0.
    std::uint32_t count = 0;
    std::uint32_t entry_bytes = 0;

    Entry& entry(std::uint32_t i) {
      return *reinterpret_cast<Entry*>(entries.data() + std::size_t{i} * entry_bytes);
    }
    void set(const Entry& version);
  };

  Shadow& shadow(std::uint16_t table);

  const Store& store_;
  std::vector<Shadow> shadows_;  ///< By table.
};

}  // namespace retick::detail
