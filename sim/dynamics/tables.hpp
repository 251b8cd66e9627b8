// The tables that hold the records of sim/dynamics/records.hpp.
#pragma once

#include "sim/dynamics/records.hpp"
#include "sim/state/store.hpp"

namespace retick::detail {

struct Tables {
  explicit Tables(Store& store)
      : body_rows(store.add_rows(1)),
        shape_rows(store.add_rows(1)),
        contact_rows(store.add_rows(3)),
        bodies(store.add_table<Body>(body_rows)),
        motions(store.add_table<Motion>(body_rows)),
        loads(store.add_table<Load>(body_rows)),
        shapes(store.add_table<Shape>(shape_rows)),
        contacts(store.add_table<ContactGeometry>(contact_rows)),
        impulses(store.add_table<ContactImpulses>(contact_rows)) {}

  [[nodiscard]] BodyId body_id(Slot body) const { return {body_rows.key(body)[0]}; }
  [[nodiscard]] ShapeId shape_id(Slot shape) const {
    return detail::shape_id(shape_rows.key(shape)[0]);
  }

  Rows& body_rows;
  Rows& shape_rows;
  Rows& contact_rows;
  TableOf<Body>& bodies;
  TableOf<Motion>& motions;
  TableOf<Load>& loads;
  TableOf<Shape>& shapes;
  TableOf<ContactGeometry>& contacts;
  TableOf<ContactImpulses>& impulses;
};

}  // namespace retick::detail
