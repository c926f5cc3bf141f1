// Decides when the next tick is due, for a game that runs at a fixed rate.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace ara::host {

class Pacer {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// Whether a tick is due at `now`. If it is, it counts as taken.
  bool take_tick(TimePoint now, double hertz) {
    next_ = std::max(next_.value_or(now), now - most_catching_up);
    if (now < *next_) return false;
    *next_ += std::chrono::duration_cast<TimePoint::duration>(std::chrono::duration<double>(1 / hertz));
    return true;
  }

  /// Time spent paused is not made up for.
  void pause() { next_.reset(); }

  /// The far future while paused.
  TimePoint next_tick() const { return next_.value_or(TimePoint::max()); }

 private:
  // Further behind than this, the game slows down, and does not race afterwards.
  static constexpr std::chrono::milliseconds most_catching_up{250};

  std::optional<TimePoint> next_;
};

}  // namespace ara::host
