// Things that move inside the arena's walls.
#pragma once

#include <ara/ara.hpp>

#include "vec2.hpp"

namespace core {

/// The walls are this far from the centre, which is (0, 0).
inline constexpr Vec2 arena_reach{624, 320};

struct ARA_COMPONENT Body {
  Vec2 position;
  Vec2 velocity;
  /// The share of its velocity that it loses in a second.
  float drag = 0;
};

/// The entity is despawned when its time is up.
struct ARA_COMPONENT Lifetime {
  float seconds = 1;
};

}  // namespace core
