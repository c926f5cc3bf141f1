// The game's data. Add, rename or remove a field during play, and every entity is migrated.
#pragma once

#include <ara/ara.hpp>
#include <vector>

#include "dice.hpp"
#include "motion.hpp"

namespace arena {

using core::Body;
using core::Dice;
using core::Lifetime;
using core::Vec2;

enum class Pilot { computer, person };

struct ARA_COMPONENT Hero {
  Pilot pilot = Pilot::computer;
  /// From 1 down to 0, when it sets off a nova.
  float shield = 1;
  Vec2 aim{1, 0};
};

/// One of the swarm.
struct ARA_COMPONENT Drone {
  ara::Color color{1, 0.3F, 0.5F};
  float thrust = 260;
};

struct ARA_COMPONENT Bolt {
  /// How many more drones it can destroy.
  int charge = 3;
};

struct ARA_COMPONENT Spark {
  ara::Color color;
};

struct ARA_RESOURCE Score {
  int points = 0;
  int novas = 0;
};

/// Numbers to try out: in the scene, or in the inspector (F1).
struct ARA_RESOURCE Rules {
  /// Portals rest while there are this many.
  int most_drones = 2400;
  int ticks_between_shots = 5;
};

void spawn_drone(ara::World& world, Vec2 position, Vec2 velocity, ara::Color color);
/// Bursts it into sparks, and scores it. Does nothing if it is no drone, or is gone.
void destroy_drone(ara::World& world, ara::Entity drone);

}  // namespace arena
