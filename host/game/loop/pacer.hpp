// Decides when the next tick is due, for a game that runs at a fixed rate.
#pragma once

#include <algorithm>
#include <optional>

#include "runtime/base/support/clock.hpp"

namespace ara::host {

class Pacer {
 public:
  /// Whether a tick is due at `now`. If so, the schedule advances by one period.
  bool take_tick(Clock::time_point now, double hertz) {
    const auto period = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / hertz));
    // The upper bound makes a raised tick rate take effect at once.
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
  // The most lag that extra ticks make up for. Any more is dropped, so the game slows down instead.
  static constexpr std::chrono::milliseconds most_catching_up{250};

  std::optional<Clock::time_point> next_;
};

}  // namespace ara::host
