// Keeps a recent snapshot on disk, for the crash that no guard can catch. A forked copy of the process writes
// it, so the game pauses only for the fork, and the snapshot is finished even if the player dies meanwhile.
#pragma once

#include <sys/types.h>

#include <string>

#include "runtime/base/support/clock.hpp"
#include "runtime/engine/game/game.hpp"

namespace ara::host {

class Autosave {
 public:
  /// An empty `file` turns autosave off. `failed` is called when saving starts to fail.
  Autosave(std::string file, std::function<void(const std::string&)> failed);
  ~Autosave();
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;

  /// Call it between ticks.
  void save_if_due(Game& game);
  /// Does nothing while the previous snapshot is still being written.
  void save(Game& game);

 private:
  bool writer_busy();
  void record_result(const std::string& error);

  std::string file_;
  std::function<void(const std::string&)> failed_;
  std::chrono::duration<double> period_;
  Clock::time_point saved_at_ = Clock::now();
  pid_t writer_ = 0;
  bool failing_ = false;
};

}  // namespace ara::host
