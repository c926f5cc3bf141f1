// Decides when the next tick is due, for a game that runs at a fixed rate.
#pragma once

#include <algorithm>
#include <optional>

#include "runtime/base/support/clock.hpp"

namespace ara::host {

class Pacer {
 public:
  /// Whether a tick is due at `now`. If it is, it counts as taken.
  bool take_tick(Clock::time_point now, double hertz) {
    const auto period = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / hertz));
    // The upper bound is for a rate that has just been raised.
    next_ = std::clamp(next_.value_or(now), now - most_catching_up, now + period);
    if (now < *next_) return false;
    *next_ += period;
    return true;
  }

  /// Time spent paused is not made up for.
  void pause() { next_.reset(); }

  /// The far future while paused.
  Clock::time_point next_tick() const { return next_.value_or(Clock::time_point::max()); }

 private:
  // Further behind than this, the game slows down, and does not race afterwards.
  static constexpr std::chrono::milliseconds most_catching_up{250};

  std::optional<Clock::time_point> next_;
};

}  // namespace ara::host
