// Chance. Its state is a resource, so a snapshot plays on exactly as the game that it was taken from.
#pragma once

#include <ara/ara.hpp>

#include "vec2.hpp"

namespace core {

struct ARA_RESOURCE Dice {
  std::uint64_t state = 1;

  float between(float low, float high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * float(state >> 40) / float(1 << 24);
  }

  Vec2 within(float radius) {
    const Vec2 way = direction(between(0, full_turn));
    return way * (radius * std::sqrt(between(0, 1)));
  }
};

}  // namespace core
