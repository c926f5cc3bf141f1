#include "engine.hpp"

namespace rules {

void strike(Fighter& target, int power) {
  target.health -= power - target.armour;
  if (target.health > 0) return;
  announce("Knockout!");
  target.health = STARTING_HEALTH;
}

}  // namespace rules
