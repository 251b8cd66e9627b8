// The forms in which a replay leaves Retick. Both come from the track, so they need no game.
#pragma once

#include <functional>

#include "cli/output_file.hpp"
#include "cli/replay/replays.hpp"
#include "replay/track_reader.hpp"

namespace retick::cli {

/// Visits the spans that hold ticks `first` to `last`, each with the changes to the track within
/// them. The very first moment has everything as it was at the last moment up to `first`, and no
/// later one repeats what is known.
void each_change(
    const OpenReplay& replay, Tick first, Tick last,
    const std::function<void(const replay::Span&, const std::vector<replay::Moment>&)>& visit);

void export_json_lines(const OpenReplay& replay, Tick first, Tick last, OutputFile& out);
void export_glb(const OpenReplay& replay, Tick first, Tick last, OutputFile& out);

}  // namespace retick::cli
