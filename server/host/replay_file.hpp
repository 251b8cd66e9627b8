// Writes one match's replay to a file, off the room's thread.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "replay/recorder.hpp"

namespace retick::host {

/// Runs jobs on another thread, one after the other.
using JobQueue = std::function<void(std::function<void()>)>;

/// A disk that fails or falls behind ends the recording, with an error in the log, and not the
/// match.
class ReplayFile {
 public:
  /// The file is ROOM-YYYYMMDD-HHMMSS.replay in `folder`, and never replaces another.
  ReplayFile(const std::filesystem::path& folder, const std::string& room, const Match& match,
             JobQueue disk);

  void record(const Frame& frame, const Match& match);
  void finish();

 private:
  class Sink;

  void hand_over();

  replay::Recorder recorder_;
  JobQueue disk_;
  std::shared_ptr<Sink> sink_;
};

}  // namespace retick::host
