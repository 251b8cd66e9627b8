// Writes one match's replay to a file, off the room's thread.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "replay/recorder.hpp"
#include "server/host/metrics.hpp"
#include "server/host/threads.hpp"

namespace retick::host {

/// A disk that fails or falls behind ends the recording, with an error in the log, and not the
/// match.
class ReplayFile {
 public:
  /// The file is PREFIX-YYYYMMDD-HHMMSS.replay, and never replaces another. `disk` has one thread.
  ReplayFile(const std::filesystem::path& prefix, const ReplayHeader& header, const Match& match,
             Workers& disk, Counter& stops);

  void record(const Frame& frame, const Match& match);
  /// Stores a client's snapshot under the replay's name, ending in .TICK.snapshot.
  void keep_beside(Tick tick, Bytes snapshot);
  void finish(const Match& match);

 private:
  class Sink;

  void hand_over();

  replay::Recorder recorder_;
  Workers* disk_;
  std::shared_ptr<Sink> sink_;
};

}  // namespace retick::host
