// The tables that hold the records of sim/dynamics/joint_records.hpp.
#pragma once

#include "sim/dynamics/joint_records.hpp"
#include "sim/state/store.hpp"

namespace retick::detail {

struct JointTables {
  explicit JointTables(Store& store)
      : rows(store.add_rows(3)),
        ends(store.add_table<JointEnds>(store.add_rows(1))),
        records(store.add_table<Joint>(rows)),
        axes(store.add_table<JointAxes>(rows)),
        forces(store.add_table<JointForces>(rows)),
        axis_forces(store.add_table<AxisForces>(rows)),
        breaks(store.add_table<JointBreak>(rows)) {}

  [[nodiscard]] JointId id(Slot joint) const { return {rows.key(joint)[0]}; }

  /// kNoSlot if there is no such joint.
  [[nodiscard]] Slot find(JointId joint) const {
    const Slot slot = ends.find({joint.value});
    return slot == kNoSlot ? kNoSlot : records.find({joint.value, ends[slot].a, ends[slot].b});
  }

  void erase(Slot joint) {
    ends.erase(ends.find({id(joint).value}));
    for (Table* table : all()) {
      table->erase(joint);
    }
  }

  /// Those that share `rows`.
  [[nodiscard]] std::array<Table*, 5> all() const {
    return {&records, &axes, &forces, &axis_forces, &breaks};
  }

  Rows& rows;
  TableOf<JointEnds>& ends;
  TableOf<Joint>& records;
  TableOf<JointAxes>& axes;
  TableOf<JointForces>& forces;
  TableOf<AxisForces>& axis_forces;
  TableOf<JointBreak>& breaks;
};

}  // namespace retick::detail
