// The clock by which reloads are timed and ticks are paced.
#pragma once

#include <chrono>

namespace ara::host {

using Clock = std::chrono::steady_clock;

inline double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

}  // namespace ara::host
