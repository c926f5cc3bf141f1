#include "crowd.hpp"

namespace arena {
namespace {

constexpr float cell_size = 16;
constexpr int columns = int(2 * core::arena_reach.x / cell_size);
constexpr int rows = int(2 * core::arena_reach.y / cell_size);
constexpr int cell_count = columns * rows;
constexpr int wall_crowding = 6;

int index_along(float position, float reach) {
  return int(std::fmin(std::fmax(position + reach, 0.0F), 2 * reach - 1) / cell_size);
}

}  // namespace

Crowd::Cell& Crowd::at(Vec2 position) {
  const int row = index_along(position.y, core::arena_reach.y);
  return cells[row * columns + index_along(position.x, core::arena_reach.x)];
}

Vec2 Crowd::pressure(Vec2 position) {
  const auto crowding = [&](Vec2 place) {
    const bool outside = std::abs(place.x) > core::arena_reach.x || std::abs(place.y) > core::arena_reach.y;
    return float(outside ? wall_crowding : at(place).drones);
  };
  const auto along = [&](Vec2 step) { return crowding(position - step) - crowding(position + step); };
  return {along({cell_size / 2, 0}), along({0, cell_size / 2})};
}

ARA_ORDER(-1) ARA_SYSTEM void count_drones(Crowd& crowd, ara::Query<const Body, const Drone> drones) {
  crowd.cells.assign(cell_count, {});
  drones.each([&](ara::Entity entity, const Body& body, const Drone&) {
    Crowd::Cell& cell = crowd.at(body.position);
    cell = {cell.drones + 1, entity};
  });
}

}  // namespace arena
