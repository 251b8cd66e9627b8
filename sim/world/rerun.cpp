#include "sim/world/rerun.hpp"

namespace retick::detail {

bool within(const Focus& focus, const Tables& tables, Slot body) {
  const double reach = static_cast<double>(focus.radius) + tables.bodies[body].extent;
  return length_squared(tables.motions[body].position - focus.centre) <= reach * reach;
}

void Rerun::rewind(Tick tick) {
  journal_.abandon_open_tick();
  // What is left of the earlier run follows on from the ticks being undone only if the two agree.
  divergence_.prune();
  if (!divergence_.empty()) {
    abandon();
  }
  journal_.undo_to(tick);
}

bool Rerun::redo() {
  const TickLog* earlier = journal_.earlier();
  if (earlier == nullptr || !earlier->skipped.empty() || journal_.open()[Phase::Rules] != nullptr) {
    return false;
  }
  divergence_.prune();
  if (!divergence_.empty()) {
    return false;
  }
  journal_.redo();
  return true;
}

void Rerun::abandon() {
  journal_.drop_earlier_run();
  divergence_.clear();
}

bool Rerun::compare_after_rules(const Table& settings) {
  TickLog* earlier = journal_.earlier();
  if (earlier == nullptr) {
    return false;
  }
  // Rule 1: compare whatever either run's rules wrote, and whatever still differed before them.
  divergence_.note_new_writes(journal_.open()[Phase::Rules]);
  divergence_.note_earlier_writes((*earlier)[Phase::Rules]);
  divergence_.prune();
  // Rule 2: a differing setting seeds everything, which is what an ordinary step does.
  if (divergence_.any(settings)) {
    abandon();
    return false;
  }
  return true;
}

void Rerun::mark(Slot body, std::uint8_t flags) {
  if (flags_[body] == 0) {
    marked_.push_back(body);
  }
  flags_[body] |= flags;
}

void Rerun::seed_ends(const std::array<Slot, 2>& bodies) {
  for (const Slot body : bodies) {
    if (tables_.bodies.has(body) && tables_.bodies[body].type == BodyType::Dynamic) {
      mark(body, kSeed);
    }
  }
}

/// Rule 2: a differing body is a seed, and a differing contact seeds its dynamic bodies.
void Rerun::mark_differences(const TickLog& earlier) {
  const auto body_differs = [&](Slot body) { mark(body, kDiffers | kSeed); };
  const auto contact_differs = [&](Slot pair) { seed_ends(graph_.pair(pair).bodies); };
  divergence_.for_each(tables_.motions, body_differs);
  divergence_.for_each(tables_.bodies, body_differs);
  divergence_.for_each(tables_.loads, body_differs);
  divergence_.for_each(tables_.shapes, [&](Slot shape) { body_differs(graph_.shape(shape).body); });
  divergence_.for_each(tables_.contacts, contact_differs);
  divergence_.for_each(tables_.impulses, contact_differs);
  divergence_.for_each(tables_.extras, contact_differs);
  divergence_.for_each(tables_.materials, [&](Slot material) {
    const BodyId id = shape_id(tables_.materials.rows().key(material)[0]).body;
    if (const Slot body = tables_.body_rows.find({id.value}); body != kNoSlot) {
      body_differs(body);
    }
  });
  // Rule 6: what a culled run skipped has no results to copy.
  for (const Slot body : earlier.skipped) {
    body_differs(body);
  }
}

/// Rule 2: a differing joint seeds its dynamic bodies; its row names them, whichever run has it. So
/// does any joint of a differing body, which may have been parked since and lead the flood nowhere.
void Rerun::mark_joint_differences() {
  const JointGraph& joints = graph_.joints();
  for (std::size_t i = 0, differing = marked_.size(); i < differing; ++i) {
    if ((flags_[marked_[i]] & kDiffers) != 0) {
      joints.for_each(marked_[i],
                      [&](Slot joint, Slot /*other*/) { seed_ends(joints.bodies(joint)); });
    }
  }
  for (const Table* table : tables_.joints.all()) {
    divergence_.for_each(*table, [&](Slot joint) { seed_ends(joints.bodies(joint)); });
  }
}

/// Rule 2: a differing body also seeds what it touched in the earlier run. A contact that the tick
/// began with either differs or leads the flood there, which leaves those that the tick made.
void Rerun::mark_earlier_neighbours(Page* solve) {
  for_each_entry(solve, tables_.contacts, [&](const Entry& entry) {
    const std::array<Slot, 2>& bodies = graph_.pair(entry.slot).bodies;
    if (((flags_[bodies[0]] | flags_[bodies[1]]) & kDiffers) != 0) {
      seed_ends(bodies);
    }
  });
}

void Rerun::seed(Flood& flood, const std::optional<Focus>& focus) {
  TickLog& earlier = *journal_.earlier();
  for (const Slot body : marked_) {
    flags_[body] = 0;
  }
  marked_.clear();
  flags_.resize(tables_.body_rows.capacity());

  mark_differences(earlier);
  mark_joint_differences();
  if (!marked_.empty()) {
    mark_earlier_neighbours(earlier[Phase::Solve]);
  }
  if (focus) {
    for_each_entry(earlier[Phase::Solve], tables_.motions,
                   [&](const Entry& entry) { mark(entry.slot, kMovedEarlier); });
  }
  for (const Slot body : marked_) {
    if ((flags_[body] & kSeed) == 0) {
      continue;
    }
    // A seed outside the focus can wait, unless the earlier run moved it: then the rest of its
    // island would be copied without it.
    if (!tables_.bodies.has(body)) {
      flags_[body] |= kStale;
    } else if (!focus || (flags_[body] & kMovedEarlier) != 0 || within(*focus, tables_, body)) {
      flood.seed(body);
    } else {
      journal_.open().skipped.push_back(body);
    }
  }
}

/// Once most of what moves differs, comparing costs more than copying saves.
bool Rerun::worth_going_on(const Flood& flood, Page* solve) const {
  constexpr std::size_t kFewBodies = 24;
  std::size_t moved = 0;
  for (Page* page = solve; page != nullptr; page = page->next) {
    moved += page->table == tables_.motions.id() ? page->used / page->entry_bytes : 0;
  }
  const std::size_t reached = flood.nodes().size();
  return reached <= kFewBodies || 3 * reached < 2 * moved;
}

std::uint32_t Rerun::copy_the_rest(const Flood& flood) {
  Page* solve = (*journal_.earlier())[Phase::Solve];
  const bool go_on = worth_going_on(flood, solve);
  if (go_on) {
    divergence_.note_new_writes(journal_.open()[Phase::Solve]);
  }
  // Rule 3: whatever the flood reached is stale, even if it is asleep and was not solved.
  for (const Flood::Node& node : flood.nodes()) {
    mark(node.body, kStale);
  }

  const std::uint8_t* flags = flags_.data();
  std::uint32_t copied = 0;
  for (Page* page = solve; page != nullptr; page = page->next) {
    Table& table = store_.table(page->table);
    // Rule 5: a copy is an ordinary write, so the journal ends up as a full step would leave it.
    const auto copy = [&](auto flags_of) {
      copied += table.put_if(*page, [&](const Entry& entry) {
        const bool stale = (flags_of(entry.slot) & kStale) != 0;
        if (stale && go_on) {
          divergence_.note_earlier_write(page->table, entry);
        }
        return !stale;
      });
    };
    if (&table.rows() == &tables_.body_rows) {
      copy([&](Slot body) { return flags[body]; });
    } else {
      // Rule 4: the flood has recomputed every contact of the bodies that it reached.
      const bool joints = &table.rows() == &tables_.joints.rows;
      RETICK_ASSERT(joints || &table.rows() == &tables_.contact_rows);
      copy([&](Slot row) {
        const std::array<Slot, 2>& ends =
            joints ? graph_.joints().bodies(row) : graph_.pair(row).bodies;
        return flags[ends[0]] | flags[ends[1]];
      });
    }
  }
  if (!go_on) {
    abandon();
  }
  return copied;
}

void Rerun::commit() {
  if (TickLog* earlier = journal_.earlier()) {
    divergence_.note_new_writes(journal_.open()[Phase::CrossIsland]);
    divergence_.note_earlier_writes((*earlier)[Phase::CrossIsland]);
  }
  journal_.commit();
  if (journal_.earlier() == nullptr) {
    divergence_.clear();
  }
}

}  // namespace retick::detail
