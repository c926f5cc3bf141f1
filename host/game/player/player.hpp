// The loop of ara-player: ticks at the project's rate, and serves the session in the time between.
#pragma once

#include <atomic>

#include "host/game/driver/game_driver.hpp"
#include "host/game/player/autosave.hpp"
#include "host/game/player/screen.hpp"
#include "runtime/base/support/pacer.hpp"

namespace ara::host {

class Player {
 public:
  explicit Player(Descriptor supervisor);

  /// Returns the exit status, once the session is over or `terminated` is set.
  int run(const std::atomic<bool>& terminated);

 private:
  DriverHooks hooks();
  void play_frame(Game& game);
  void show_and_wait(Clock::time_point until);
  void run_counted_ticks(Game& game);
  int finish_counted_ticks(Game& game);

  std::optional<Screen> screen_;  // Outlives session_, whose unload hooks may still announce a fault.
  GameDriver driver_;
  Autosave autosave_;
  Pacer pacer_;
  std::uint64_t counted_ticks_ = 0;
};

}  // namespace ara::host
