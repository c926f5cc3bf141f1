// The main loop of ara-player and of an exported game: ticks at a fixed rate, and draws in the time between.
#pragma once

#include <atomic>

#include "host/game/loop/pacer.hpp"
#include "host/game/window/window.hpp"
#include "runtime/engine/game/game.hpp"

namespace ara::host {

/// What the loop runs.
class Playable {
 public:
  virtual ~Playable() = default;

  /// Does what has to be done between ticks. False ends the loop.
  virtual bool poll() = 0;
  /// Null until the game has loaded.
  virtual Game* game() = 0;
  virtual void tick(const Controls& controls) = 0;
  virtual double tick_rate() const = 0;
  virtual bool paused() const = 0;
  /// May return early, when poll() has something to do.
  virtual void wait_until(Instant deadline) = 0;
};

class GameLoop {
 public:
  /// The window is null for a headless game. The overlay, if any, is drawn over the game.
  GameLoop(Playable& playable, Window* window, Layer* overlay)
      : playable_(playable), window_(window), overlay_(overlay) {}

  /// Runs until the game quits, the window closes, `interrupted` is set, or `limit` ticks have run. With a
  /// limit and no window it ticks as fast as it can, paused or not. Returns the number of ticks.
  std::uint64_t run(std::optional<std::uint64_t> limit, const std::atomic<bool>& interrupted);

 private:
  void tick_unpaced(const Game& game, std::uint64_t limit);
  void tick_if_due();
  void draw_and_wait(Instant until);
  void draw_frame();
  Instant next_frame() const;
  void poll_window();

  Playable& playable_;
  Window* window_;
  Layer* overlay_;
  Pacer pacer_;
  std::uint64_t ticks_ = 0;
  Instant last_frame_;
  bool ticked_since_frame_ = false;
  bool window_closed_ = false;
};

}  // namespace ara::host
