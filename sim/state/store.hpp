// Store: every table of a world.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/state/table.hpp"

namespace retick::detail {

class Store {
 public:
  explicit Store(const Team& team) : team_(team) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() = default;

  Rows& add_rows(std::uint32_t key_words) {
    return *rows_.emplace_back(std::make_unique<Rows>(key_words));
  }

  template <class R>
  TableOf<R>& add_table(Rows& rows) {
    auto table = std::make_unique<TableOf<R>>(next_id(), rows, recorder_, team_);
    TableOf<R>& added = *table;
    tables_.push_back(std::move(table));
    return added;
  }

  Table& add_table(const std::string& name, const Layout& layout, Rows& rows) {
    return *tables_.emplace_back(std::make_unique<Table>(
        next_id(), name, layout, Bytes(layout.size()), rows, recorder_, team_));
  }

  [[nodiscard]] std::span<const std::unique_ptr<Table>> tables() const { return tables_; }
  [[nodiscard]] std::span<const std::unique_ptr<Rows>> rows() const { return rows_; }
  [[nodiscard]] Table& table(std::uint16_t id) const { return *tables_[id]; }
  [[nodiscard]] const Team& team() const { return team_; }
  Recorder& recorder() { return recorder_; }
  [[nodiscard]] const Recorder& recorder() const { return recorder_; }

  std::uint64_t hash() {
    std::uint64_t sum = 0;
    for (const auto& table : tables_) {
      sum += table->hash();
    }
    return sum;
  }

 private:
  [[nodiscard]] std::uint16_t next_id() const { return static_cast<std::uint16_t>(tables_.size()); }

  const Team& team_;
  Recorder recorder_;
  std::vector<std::unique_ptr<Rows>> rows_;
  std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace retick::detail
