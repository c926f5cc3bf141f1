// The game's clock, which advances by a fixed step.
#pragma once

#include <cstdint>

namespace ara {

struct Time {
  std::uint64_t tick = 0;  ///< Ticks completed.
  float dt = 0;            ///< Seconds in one tick.

  double seconds() const { return static_cast<double>(tick) * dt; }
};

}  // namespace ara
