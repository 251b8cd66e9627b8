// The tables of bodies, shapes and contacts.
#pragma once

#include <initializer_list>

#include "sim/dynamics/contact_records.hpp"
#include "sim/dynamics/geometry_library.hpp"
#include "sim/dynamics/joint_tables.hpp"
#include "sim/dynamics/records.hpp"
#include "sim/state/store.hpp"

namespace retick::detail {

struct Tables {
  explicit Tables(Store& store)
      : team(store.team()),
        body_rows(store.add_rows(1)),
        shape_rows(store.add_rows(1)),
        contact_rows(store.add_rows(3)),
        bodies(store.add_table<Body>(body_rows)),
        masses(store.add_table<MassRecord>(body_rows)),
        motions(store.add_table<Motion>(body_rows)),
        loads(store.add_table<Load>(body_rows)),
        sweeps(store.add_table<Sweep>(body_rows)),
        materials(store.add_table<Surface>(store.add_rows(2))),
        shapes(store.add_table<Shape>(shape_rows)),
        contacts(store.add_table<ContactGeometry>(contact_rows)),
        impulses(store.add_table<ContactImpulses>(contact_rows)),
        extras(store.add_table<ContactExtras>(contact_rows)),
        joints(store) {}

  [[nodiscard]] BodyId body_id(Slot body) const { return {body_rows.key(body)[0]}; }
  [[nodiscard]] ShapeId shape_id(Slot shape) const {
    return detail::shape_id(shape_rows.key(shape)[0]);
  }

  /// The material of a shape's triangles with that number.
  [[nodiscard]] Surface surface(Slot shape, std::uint8_t material) const {
    return material < shapes[shape].material_count
               ? materials[materials.find({shape_rows.key(shape)[0], material})]
               : shapes[shape].surface();
  }

  /// Of the tables that threads edit.
  void merge_edits() {
    for (Table* table :
         std::initializer_list<Table*>{&motions, &contacts, &impulses, &extras, &joints.axes,
                                       &joints.forces, &joints.axis_forces}) {
      table->merge_edits();
    }
  }

  const Team& team;
  Rows& body_rows;
  Rows& shape_rows;
  Rows& contact_rows;
  TableOf<Body>& bodies;
  TableOf<MassRecord>& masses;
  TableOf<Motion>& motions;
  TableOf<Load>& loads;
  TableOf<Sweep>& sweeps;
  TableOf<Surface>& materials;
  TableOf<Shape>& shapes;
  TableOf<ContactGeometry>& contacts;
  TableOf<ContactImpulses>& impulses;
  TableOf<ContactExtras>& extras;
  JointTables joints;
  GeometryLibrary geometry;  ///< What the shapes' hashes name.
};

}  // namespace retick::detail
