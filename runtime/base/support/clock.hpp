// The clock by which reloads are timed and ticks are paced. All of Ara's processes share it.
#pragma once

#include <chrono>
#include <optional>

namespace ara {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
/// The time at which something is next due; empty if nothing is.
using Deadline = std::optional<Instant>;

// In ticks a second.
inline constexpr double least_tick_rate = 0.001;
inline constexpr double most_tick_rate = 1e6;

inline Deadline earliest(Deadline a, Deadline b) { return !a || (b && *b < *a) ? b : a; }

inline double milliseconds(Clock::duration span) {
  return std::chrono::duration<double, std::milli>(span).count();
}
inline double milliseconds_since(Instant start) { return milliseconds(Clock::now() - start); }

}  // namespace ara
