// Where the drones are, on a coarse grid, so that nothing has to compare itself with each of them.
#pragma once

#include "arena.hpp"

namespace arena {

struct ARA_RESOURCE Crowd {
  struct Cell {
    int drones = 0;
    ara::Entity one_of_them;
  };

  /// Counted again at the start of every tick, so it need not be saved or migrated.
  ARA_TRANSIENT std::vector<Cell> cells;

  Cell& at(Vec2 position);
  /// Points from more drones to fewer, and away from the walls.
  Vec2 pressure(Vec2 position);
};

}  // namespace arena
